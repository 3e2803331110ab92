"""The jobs that the page can ask for, by name."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from toolkit.editor import gallery
from toolkit.editor.controls import describe
from toolkit.editor.drafts import ChangeError, open_draft
from toolkit.editor.drops import sort_drop
from toolkit.editor.saving import save, save_as
from toolkit.editor.stage import stages
from toolkit.editor.streams import Reply
from toolkit.editor.workspace import Workspace
from toolkit.errors import ShaderkitError

SETTLING = 0.3  # seconds for which a rough stage must stay wanted, before the whole is made

_writing = threading.Lock()


@dataclass(frozen=True)
class Ask:
    """The body of a job's request."""

    preset: str = ""
    changes: dict[str, Any] = field(default_factory=dict)
    setting: str = ""  # a dropped screenshot or mesh
    stamp: str = ""
    name: str = ""  # of a new preset, or of a drop
    answers: list[str] = field(default_factory=list)


def _project(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    reply.say(result={"name": workspace.root.name, "folder": str(workspace.root)})


def _presets(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    reply.say(result=gallery.cards(workspace))


def _look(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    draft = open_draft(workspace, ask.preset, ask.changes)
    reply.say(look=describe(workspace, draft))
    try:
        setting = workspace.located(ask.setting) if ask.setting else None
    except ShaderkitError as error:
        raise ChangeError("the setting", error) from error
    for stage in stages(draft, setting, reply.progress):
        reply.say(stage=stage)
        reply.pause(SETTLING * stage["rough"])


def _sort(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    reply.say(result=sort_drop(workspace, ask.preset, ask.changes, ask.name))


def _save(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    with _writing:
        reply.say(result=save(workspace, ask.preset, ask.changes, ask.stamp))


def _save_as(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    with _writing:
        reply.say(result=save_as(workspace, ask.preset, ask.changes, ask.name))


def _build(workspace: Workspace, ask: Ask, reply: Reply) -> None:
    from toolkit.editor.building import build_and_verify  # the first picture need not wait for the emulator

    with _writing:
        reply.say(result=build_and_verify(workspace.preset(ask.preset), ask.answers, reply.progress))


JOBS: dict[str, Callable[[Workspace, Ask, Reply], None]] = {
    "project": _project,
    "presets": _presets,
    "look": _look,
    "sort": _sort,
    "save": _save,
    "save-as": _save_as,
    "build": _build,
}
