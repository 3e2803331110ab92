"""Holds a game's own Godot materials to the pictures that they drew when they were accepted."""

import re
from pathlib import Path

RECORD_NAME = re.compile(r"\.shaderkit-(.+\.tres)\.json", re.IGNORECASE)


def record_of(material: Path) -> Path:
    """Hidden, so that Godot neither lists nor exports it."""
    return material.with_name(f".shaderkit-{material.name}.json")
