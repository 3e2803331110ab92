"""Small mistakes and harmless edits, made to a shader's text one at a time, and what verify makes of them."""

import math
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from toolkit.builder.record import read_record
from toolkit.errors import Status, UnsupportedError, worst
from toolkit.language.lexer import Token, code_tokens
from toolkit.language.source import ShaderError, Source
from toolkit.verify.built_folder import BuiltFolder
from toolkit.verify.calls import Calls
from toolkit.verify.coverage import covering
from toolkit.verify.expectations import Expectations
from toolkit.verify.judging import comparisons, judge, run_trials, unemulated_problems, wiring_problems

OUTCOMES = ("no compile", "failed", "unjudged", "verified")
PAIRS = [("+", "-"), ("*", "/"), ("+=", "-="), ("*=", "/="), ("<", ">"), ("<=", ">="), ("==", "!="), ("&&", "||")]
OPERATORS = {a: b for pair in PAIRS for a, b in (pair, pair[::-1])} | {"!": ""}
FUNCTIONS = {"min": "max", "max": "min", "sin": "cos", "floor": "ceil", "abs": "", "normalize": "", "saturate": ""}
COMPONENTS = dict(zip("xyzwrgba", "yxxxgrrr", strict=True))
SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}")


@dataclass(frozen=True)
class Mutant:
    kind: str
    file: str
    line: int
    start: int
    end: int
    text: str  # what takes the place of the characters from start to end

    def applied(self, original: str) -> str:
        return original[: self.start] + self.text + original[self.end :]

    def shown(self, original: str) -> str:
        before, after = original[: self.start].rpartition("\n")[2], original[self.end :].partition("\n")[0]
        change = f"[[{' '.join(original[self.start : self.end].split())} -> {self.text}]]"
        return f"{self.file}:{self.line}: {before.lstrip()}{change}{after}"


def outcome(calls: Calls, mutant: Mutant) -> str:
    """What `verify` makes of the folder with this edit, less the search for the line to blame.

    A failure of any check fails the folder, so the two that catch the most for their cost are made first.
    """
    expected, folder = calls.expected, calls.expected.folder
    first = next(each for each in expected.usual if each.trial.name.startswith("varied"))
    texts = {**folder.texts, mutant.file: mutant.applied(folder.texts[mutant.file])}
    try:
        export = folder.read(texts)
        if not all(each.passed for each in comparisons(folder, export, [first])) or calls.changed(export):
            return "failed"
        tried = run_trials(expected, export, texts, calls)
    except ShaderError:
        return "no compile"
    except UnsupportedError:
        return "unjudged"
    if tried.failure or wiring_problems(folder, export):
        return "failed"
    status = worst(problem.status for problem in unemulated_problems(folder, tried))
    return "verified" if status == Status.PASSED else status.value


def try_mutants(
    path: Path, make: Callable[[BuiltFolder], Iterable[Mutant]], sample: float, seed: int = 0
) -> list[tuple[str, str]]:
    """The outcome and the description of some mutants of one folder: a number, a share below 1, or 0 for all."""
    calls = _opened(path)
    folder = calls.expected.folder
    mutants = list(make(folder))
    if 0 < (count := math.ceil(sample * len(mutants) if sample < 1 else sample)) < len(mutants):
        mutants = random.Random(f"{folder.record.target} {path.name} {seed}").sample(mutants, count)
    return [(outcome(calls, each), each.shown(folder.texts[each.file])) for each in mutants]


@lru_cache(maxsize=1)
def _opened(path: Path) -> Calls:
    """It keeps the expected pictures and the calls, which are the same for every mutant."""
    folder = BuiltFolder(path, read_record(path))
    assert judge(folder).status == Status.PASSED, f"{path} fails without any mutant"
    return Calls(Expectations(folder))


@lru_cache(maxsize=1)
def bodies(folder: BuiltFolder) -> dict[str, list[list[Token]]]:
    """By file, the tokens of each function that verification calls. Every branch counts, taken or not."""
    with covering() as coverage:
        run_trials(Expectations(folder), folder.export, folder.texts)
    places = {(function.span.file, function.span.line) for function in coverage.functions}
    found = {}
    for path in folder.export.sources:
        source = Source(path.name, folder.texts[path.name])
        tokens = code_tokens(source)
        found[path.name] = [_body(tokens, line) for file, line in sorted(places) if file == str(path)]
    return found


def mistakes(folder: BuiltFolder) -> Iterator[Mutant]:
    for file, functions in bodies(folder).items():
        for tokens in functions:
            first = 1
            for index, token in enumerate(tokens[1:], 1):
                for kind, text in _swaps(tokens[index - 1], token):
                    yield Mutant(kind, file, token.span.line, token.span.start, token.span.end, text)
                if token.text == ";":
                    start = tokens[first].span
                    yield Mutant("statement", file, start.line, start.start, token.span.end, "")
                if token.text in (";", "{", "}"):
                    first = index + 1


def harmless(folder: BuiltFolder) -> Iterator[Mutant]:
    """Edits that leave the maths alone, though some change how it rounds."""
    for file, functions in bodies(folder).items():
        for tokens in functions:
            for index, token in enumerate(tokens):
                line, start, end = token.span.line, token.span.start, token.span.end
                if token.kind == "number" and "." in token.text:
                    yield Mutant("times one", file, line, start, end, f"({token.text} * 1.0)")
                    yield Mutant("respelled", file, line, start, end, f"({float(token.text) * 3!r} / 3.0)")
                elif token.text == ";":
                    yield Mutant("comment", file, line, start, end, "/* - 1.0 */\n\n\t; // + 1.0\n")
                elif token.text in ("*", "+") and _stands_alone(tokens[index - 2 : index + 3]):
                    left, right = tokens[index - 1], tokens[index + 1]
                    swapped = f"{right.text} {token.text} {left.text}"
                    yield Mutant("reordered", file, line, left.span.start, right.span.end, swapped)
            yield from _renamed_locals(file, tokens)


def _body(tokens: list[Token], line: int) -> list[Token]:
    """From the first opening brace at or after a line, to its closing one."""
    start = next(index for index, token in enumerate(tokens) if token.text == "{" and token.span.line >= line)
    depth, body = 0, []
    for token in tokens[start:]:
        body.append(token)
        if not (depth := depth + (token.text == "{") - (token.text == "}")):
            break
    directives = {token.span.line for token in body if token.text == "#"}
    return [token for token in body if token.span.line not in directives]


def _swaps(previous: Token, token: Token) -> Iterator[tuple[str, str]]:
    text = token.text
    if token.kind == "symbol" and text in OPERATORS:
        yield "operator", OPERATORS[text]
    elif token.kind == "number":
        yield "constant", str(int(text) + 1) if text.isdecimal() else repr(float(text) * 1.25 or 0.25)
    elif previous.text == "." and SWIZZLE.fullmatch(text):
        swapped = text[1:2] + text[0] + text[2:]
        yield "swizzle", swapped if swapped != text else COMPONENTS[text[0]] + text[1:]
    elif text in FUNCTIONS:
        yield "function", FUNCTIONS[text]


def _stands_alone(five: list[Token]) -> bool:
    """Whether the middle three are `a * b` or `a + b`, and no neighbour binds more tightly."""
    if len(five) < 5 or not all(five[side].kind in ("name", "number") for side in (1, 3)):
        return False
    declared = rf"(mat\d|\dx\d)\s+({five[1].text}|{five[3].text})\b"
    if re.search(declared, five[1].span.source.text) or "MATRIX" in five[1].text + five[3].text:
        return False  # the order of a matrix product matters
    before, after = ({"+", "-", "*"}, {"*", "/"}) if five[2].text == "*" else ({"+"}, set())
    return five[0].text in {"(", ",", "=", *before} and five[4].text in {")", ",", ";", "+", "-", *after}


def _renamed_locals(file: str, tokens: list[Token]) -> Iterator[Mutant]:
    for index, (kind, name, equals) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if kind.kind == name.kind == "name" and equals.text == "=" and kind.text != "else":
            start, end = name.span.start, tokens[-1].span.end
            text = re.sub(rf"(?<![.\w]){name.text}\b", f"renamed{index}", name.span.source.text[start:end])
            yield Mutant("renamed", file, name.span.line, start, end, text)
