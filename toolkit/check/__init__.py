"""Finds what is wrong with a Godot game's own shaders and materials."""
