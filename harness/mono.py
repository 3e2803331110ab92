"""Compiles C# with Mono against stand-ins for Unity, and runs it."""

from pathlib import Path

from harness.hlsl import call

ENGINE = sorted(Path(__file__).parent.glob("UnityEngine*.cs"))


def run_scripts(scripts, scratch, *arguments):
    """What the one Main among them prints."""
    call("mcs", "-warnaserror", "-d:UNITY_EDITOR", f"-out:{scratch}/game.exe", *ENGINE, *scripts)
    return call("mono", scratch / "game.exe", *arguments)
