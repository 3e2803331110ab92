"""The slow parts of a stage. Each is made once, and may first be made roughly so that there is something to see."""

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from toolkit.errors import LISTENER, warn
from toolkit.watching import stamps
from toolkit.workers import Progress

KEPT = 40  # pieces
Made = TypeVar("Made")

_made: dict[Hashable, tuple[Any, list[str]]] = {}  # with its warnings; the one used longest ago comes first
_making: "WeakValueDictionary[Hashable, threading.Lock]" = WeakValueDictionary()  # so that two requests share one
_lock = threading.Lock()


@dataclass
class Pieces:
    """Gathers those of one stage."""

    report: Callable[[str, float], None]  # hears what is being made, and the share of that which is done
    may_be_rough: bool = False
    is_rough: bool = field(default=False, init=False)

    def get(
        self,
        label: str,
        key: Hashable,
        files: Iterable[Path],
        make: Callable[[Progress], Made],
        roughly: Callable[[Progress], Made] | None = None,
    ) -> Made:
        """`key` and the contents of `files` are all that it depends on."""
        key = label, key, *stamps(files).items()
        if roughly and self.may_be_rough and key not in _made:
            key, make, self.is_rough = (key, "roughly"), roughly, True
        with _lock:
            making = _making.setdefault(key, threading.Lock())
        with making:
            found = _made.get(key) or self._make(label, make)
            with _lock:
                _made.pop(key, None)
                _made[key] = found
                for old in list(_made)[:-KEPT]:
                    del _made[old]
        for message in found[1]:
            warn(message)
        piece: Made = found[0]
        return piece

    def _make(self, label: str, make: Callable[[Progress], Made]) -> tuple[Made, list[str]]:
        self.report(label, 0)
        warnings: list[str] = []
        listening = LISTENER.set(warnings.append)
        try:
            return make(partial(self.report, label)), warnings
        finally:
            LISTENER.reset(listening)
