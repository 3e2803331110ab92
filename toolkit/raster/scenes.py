"""What an effect is drawn on, and what comes out. Models and emulator hosts take and give the same things."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from toolkit.arrays import Bools, Floats
from toolkit.mesh import Mesh


@dataclass(frozen=True, eq=False)
class CanvasScene:
    """One rectangular 2D node, such as a ColorRect, over a finished picture. Drawing it gives the new picture.

    The world is in pixels, with y down.
    """

    backdrop: Floats  # (height, width, 4) sRGB, multiplied by alpha: the screen before the node is drawn
    rect: tuple[float, float, float, float]  # the node's left, top, width and height in the world
    pan: tuple[float, float] = (0.0, 0.0)  # the world point at the screen's top left corner
    zoom: float = 1.0  # screen pixels per world pixel
    time: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)  # a Godot node's own, which `rect` includes
    turn: float = 0.0  # radians by which the placed node is turned clockwise about the middle of the view
    pivot: tuple[float, float] = (0.0, 0.0)  # a Godot node's origin, in shares of its size: a centred sprite has halves
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # sRGB: the node's modulate, or a Sprite Renderer's colour
    ambient: tuple[float, ...] | None = None  # sRGB: a CanvasModulate or a global 2D light, which the backdrop has had
    lamp: tuple[float, ...] | None = None  # what a light adds to that, the same all over the node
    hdr: bool = False  # the game draws 2D in linear light. The backdrop and the new picture are sRGB all the same


@dataclass(frozen=True, eq=False)
class SpatialScene:
    """One mesh before a perspective camera, in glTF's axes. Drawing it gives a Surface."""

    mesh: Mesh
    transform: Floats  # (4, 4) object to world
    camera: Floats  # (4, 4) camera to world; the camera looks along its own -z
    size: tuple[int, int]  # width, height
    fov: float = 40.0  # vertical, in degrees
    near: float = 0.05
    far: float = 4000.0
    time: float = 0.0
    # The uniforms that an overlay's node sets. With them, the mesh is drawn over an opaque one of the same shape.
    level: Mapping[str, Any] = field(default_factory=dict)
    compatibility: bool = False  # Godot 4 draws an overlay with that renderer, whose shaders have sRGB colours


@dataclass(frozen=True, eq=False)
class Surface:
    """What a 3D shader hands to the engine's lighting, per pixel, in glTF's axes. Zero where nothing is drawn."""

    covered: Bools  # (height, width)
    position: Floats  # (height, width, 3) in the world, after the vertex stage
    albedo: Floats  # (height, width, 3) linear
    normal: Floats  # (height, width, 3) in the world, of unit length
    smoothness: Floats  # (height, width)
    metallic: Floats  # (height, width)
    emission: Floats | float = 0.0  # (height, width, 3) linear, if there is any
    lost: bool = False  # a vertex went to NaN or infinity, which no pixel shows
    alpha: Floats | float = 1.0  # (height, width) for an overlay
    occluded: Floats | float = 0.0  # (height, width) the share of the ambient light that is kept out, if any is
