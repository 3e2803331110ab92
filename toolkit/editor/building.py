"""The editor's Build: `build`, and then `verify` on what it wrote."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from toolkit.builder.job import build, remarks
from toolkit.builder.plan import ConflictError
from toolkit.errors import ShaderkitError
from toolkit.verify.folders import verify_folder

ANSWERS = ("keep_tuned", "keep_edits", "force")  # to a conflict


def build_and_verify(file: Path, answers: list[str], report: Callable[[str, float], None]) -> dict[str, Any]:
    if not set(answers) <= set(ANSWERS):
        raise ShaderkitError(f"a conflict is answered with {', '.join(ANSWERS)}.")
    try:
        results = build([file], (), None, None, lambda share: report("Building", share), **dict.fromkeys(answers, True))
    except ConflictError as error:
        return {"conflicts": [{**vars(conflict), "file": str(conflict.file)} for conflict in error.conflicts]}
    folders = []
    for index, built in enumerate(results):
        report("Verifying", index / len(results))
        verdict = verify_folder(built.folder)
        problems = [f"{problem.place}: {problem.message}" for problem in verdict.problems]
        state = {"written": len(built.written), "status": verdict.status, "problems": problems, "notes": remarks(built)}
        folders.append({"folder": str(built.folder), "target": built.target, **state})
    return {"folders": folders}
