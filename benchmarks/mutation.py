"""How many small mistakes does `verify` catch, and how many harmless edits does it fail?

One preset of each effect and style is built for every target. In each function that verification calls, one token is
changed at a time: an operator becomes its opposite, a constant grows by a quarter (0 becomes 0.25, an integer gains
1), a swizzle is swapped, a built-in function is swapped or left out, or a statement is dropped. Mutants that do not
compile are counted apart, so the share that is caught is one of mutants that an engine would draw. Survivors that
compute the very same thing are not taken out. Unjudged mutants are in code that `verify` says it cannot
judge, so they count neither way. Each one that does not fail is listed under its folder.

    python -m benchmarks.mutation                 a seeded sample from each folder
    python -m benchmarks.mutation --sample 0.1    a tenth of each folder's, which weighs the effects as --all does
    python -m benchmarks.mutation --all           every mutant
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from harness.folders import STYLES
from harness.mutants import OUTCOMES, harmless, mistakes, try_mutants
from toolkit.builder.job import build
from toolkit.project import open_preset
from toolkit.targets import TARGETS
from toolkit.workers import thread_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--all", action="store_true", help="try every mistake")
    parser.add_argument("--sample", type=float, default=60, help="mistakes from each folder, or below 1 their share")
    parser.add_argument("--harmless", type=int, default=5, help="harmless edits from each folder; 0 for all")
    parser.add_argument("--seed", type=int, default=0, help="chooses the samples")
    parser.add_argument("--target", action="append", choices=list(TARGETS))
    parser.add_argument("--preset", action="append")
    options = parser.parse_args()
    engines = options.target or list(TARGETS)
    suited = [
        name for name in (*STYLES, "winter", "pool", "stream") if {*open_preset(name).effect.targets} & {*engines}
    ]

    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(thread_count()) as pool:
        built = build(options.preset or suited, engines, scratch)
        done = pool.map(partial(_both, options), [each.folder for each in built])

        print(f"{'':26}" + "".join(f"{name:>12}" for name in (*OUTCOMES, "caught")), flush=True)
        presets, targets, edits = defaultdict(Counter), defaultdict(Counter), Counter()
        for each, (results, others) in zip(built, done, strict=True):
            counts = Counter(result for result, _ in results)
            presets[each.name] += counts
            targets[each.target] += counts
            edits += Counter(result for result, _ in others)
            print(_row(f"{each.target} {each.name}", counts), flush=True)
            missed = [f"  {result}: {text}" for result, text in results if result in ("unjudged", "verified")]
            alarms = [f"  harmless, but {result}: {text}" for result, text in others if result != "verified"]
            print(*(f"{line}\n" for line in missed + alarms), sep="", end="", flush=True)
        for group in (presets, targets, {"all": sum(targets.values(), Counter())}):
            print("", *(_row(label, counts) for label, counts in group.items()), sep="\n")
        print(f"Harmless edits that are verified: {edits['verified']} of {edits.total()}")


def _both(options: argparse.Namespace, folder: Path) -> list[list[tuple[str, str]]]:
    jobs = (mistakes, 0 if options.all else options.sample), (harmless, options.harmless)
    return [try_mutants(folder, make, sample, options.seed) for make, sample in jobs]


def _row(label: str, counts: Counter) -> str:
    caught = counts["failed"] / max(counts["failed"] + counts["verified"], 1)
    return f"{label:26}" + "".join(f"{counts[name]:12}" for name in OUTCOMES) + f"{caught:12.1%}"


if __name__ == "__main__":
    main()
