"""shaderkit's jobs, for Python. The names in `__all__` are the only public ones in the whole package.

The command line is made from these functions: their parameters are its options, and their docstrings its help. So each
imports its job only when it runs. Bad input raises ShaderkitError, with nothing written.
"""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack, overload

from toolkit import __version__
from toolkit.errors import Problem, ShaderkitError, ShaderkitWarning, UnsupportedError, Verdict
from toolkit.options import PROGRESS, AnyPath, AnySize, Help, NoiseOptions, NormalOptions, SnowOptions
from toolkit.targets import TARGETS

if TYPE_CHECKING:
    from toolkit.authoring.catalog import Difference, Listing, Setting
    from toolkit.authoring.effects import EffectListing
    from toolkit.builder.job import Built
    from toolkit.builder.plan import Conflict, ConflictError
    from toolkit.editor.server import Editor
else:
    _HOMES = {
        "builder.job": ("Built",),
        "builder.plan": ("Conflict", "ConflictError"),
        "authoring.catalog": ("Difference", "Listing", "Setting"),
        "authoring.effects": ("EffectListing",),
        "editor.server": ("Editor",),
    }

    def __getattr__(name):
        """The classes above, whose modules are too heavy to import for every command."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"toolkit.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Built",
    "Conflict",
    "ConflictError",
    "Difference",
    "Editor",
    "EffectListing",
    "Listing",
    "Problem",
    "Setting",
    "ShaderkitError",
    "ShaderkitWarning",
    "UnsupportedError",
    "Verdict",
    "__version__",
    "build",
    "check",
    "check_presets",
    "diff_presets",
    "edit",
    "init",
    "list_effects",
    "list_presets",
    "new_effect",
    "new_preset",
    "noise",
    "normal",
    "pack",
    "preview",
    "pull_preset",
    "remove_preset",
    "render",
    "set_preset",
    "shore",
    "show_preset",
    "snow",
    "splat",
    "verify",
    "watch",
]

_STARTERS = "lake", "snowy-rock"
_Values = Mapping[str, Any] | None
_Preset = Annotated[AnyPath, Help("A name, or the path of a TOML file.", "PRESET")]
_Presets = Annotated[AnyPath, Help("Names, or paths of TOML files.", "[PRESET]...")]
_Settings = Annotated[
    _Values, Help("Changes a value in each preset that has it. May be repeated.", "KEY=VALUE", flags="--set")
]
_Targets = Annotated[
    str | Iterable[str],
    Help("May be repeated.", "|".join(TARGETS), "the game project's, or all", flags="--target -t"),
]
_Folder = Annotated[AnyPath | None, Help("Where the folders go.", "DIR", flags="--output -o")]
_Time = Annotated[float, Help("The shader's clock.", "SECONDS")]


def _file(text: str) -> Help:
    return Help(text, "FILE", flags="--output -o")


def init(
    *presets: Annotated[AnyPath, Help("Names, or paths of TOML files.", "[PRESET]...", " ".join(_STARTERS))],
    targets: _Targets = (),
    output: _Folder = None,
    force: Annotated[bool, Help("Replace an existing shaderkit.toml.")] = False,
) -> Path:
    """Write shaderkit.toml, so build and verify need no arguments."""
    from toolkit import project

    return project.init(presets or _STARTERS, _names(targets), output, force).file


def build(
    *presets: _Presets,
    targets: _Targets = (),
    output: _Folder = None,
    settings: _Settings = None,
    force: Annotated[bool, Help("Overwrite what stops the build, and bake again.")] = False,
    check: Annotated[bool, Help("Write nothing. Exit 1 if anything is out of date.")] = False,
    keep_edits: Annotated[bool, Help("Build around files edited by hand.")] = False,
    keep_tuned: Annotated[bool, Help("Where a material and its preset clash, keep the material's value.")] = False,
    unitypackage: Annotated[bool, Help("Also pack each Unity folder as one file.")] = False,
) -> "list[Built]":
    """Write a ready folder for each preset and engine.

    What you have tuned in the engine stays. With no presets named, builds those in shaderkit.toml.
    """
    from toolkit.builder.job import build

    flags = {"force": force, "check": check, "keep_edits": keep_edits, "keep_tuned": keep_tuned}
    return build(
        presets, _names(targets), output, settings, **flags, unitypackage=unitypackage, progress=PROGRESS.get()
    )


def watch(*presets: AnyPath, output: AnyPath | None = None, settings: _Values = None) -> Iterator[list[Path]]:
    """Yield an empty list at once, and then the changed files whenever the same `build` would read something new."""
    from toolkit.watching import watch

    return watch(presets, output, settings)


@overload
def edit(preset: AnyPath | None = None, *, port: int | None = None, browser: bool = True) -> "Editor": ...
@overload
def edit(preset: AnyPath | None = None, *, export: AnyPath) -> Path: ...
def edit(
    preset: Annotated[AnyPath | None, Help("A name, or the path of a TOML file.", "[PRESET]", "the gallery")] = None,
    *,
    port: Annotated[int | None, Help("To listen on, for this machine alone.", otherwise="7437, or a free one")] = None,
    browser: Annotated[bool, Help("Whether to open the page.", flags="--browser/--no-browser")] = True,
    export: Annotated[AnyPath | None, Help("Write the gallery as a static site instead.", "DIR")] = None,
) -> "Editor | Path":
    """Tune presets by eye, live in the browser."""
    if export is None:
        from toolkit.editor.server import serve

        return serve(preset, port, browser)
    if port is not None:
        raise ShaderkitError("--export starts no server, so it does not go with --port.")
    from toolkit.editor.site import export_site

    return export_site(preset, Path(export), PROGRESS.get())


def verify(
    *paths: Annotated[AnyPath, Help("Where to look.", "[PATH]...", "all that shaderkit.toml lists, or here")],
    accept: Annotated[bool, Help("Take a hand edit as right, or start to track a named .tres material.")] = False,
) -> list[Verdict]:
    """Run built shaders and tracked materials without an engine, and check what they draw."""
    from toolkit.verify.folders import verify

    return [Verdict(one.path, one.problems) for one in verify(paths, accept)]


def check(
    *paths: Annotated[AnyPath, Help("Godot projects, folders, shaders, scenes or materials.", "[PATH]...", "here")],
    godot: Annotated[Literal[3, 4] | None, Help("Godot's version.", otherwise="the project's")] = None,
    renderers: Annotated[
        str | Iterable[str],
        Help(
            "Besides the project's. May be repeated.",
            "gl_compatibility|mobile|forward_plus|gles2|gles3",
            flags="--renderer",
        ),
    ] = (),
    exclude: Annotated[str | Iterable[str], Help("Files or folders to leave out. May be repeated.", "PATTERN")] = (),
) -> list[Verdict]:
    """Find what is wrong with a Godot game's shaders and materials."""
    from toolkit.check.job import check

    return [*check([*map(Path, paths)], godot, _names(renderers), _names(exclude))]


def preview(
    *presets: Annotated[AnyPath, Help("Names, TOML files, or images to tile.", "[PRESET]...", "all built-in ones")],
    output: Annotated[AnyPath, _file("A .png or .jpg still, or a .gif or .webp loop.")],
    settings: _Settings = None,
    size: Annotated[AnySize | None, Help("Of each picture.", "N|WxH", "640x360, or 480x270 in a sheet")] = None,
    time: _Time = 0.0,
    seconds: Annotated[float, Help("The length of a loop. 0 is a still.")] = 3.0,
    backdrop: Annotated[AnyPath | None, Help("A screenshot to draw a 2D effect over.", "IMAGE")] = None,
    waterline: Annotated[float | None, Help("From 0 at the top of the picture to 1.", otherwise=0.56)] = None,
    mesh: Annotated[AnyPath | None, Help("A mesh to put a 3D effect on.", "FILE")] = None,
) -> Path:
    """Draw presets from their real shader text, with no GPU."""
    from toolkit.preview.job import preview

    return preview(presets, Path(output), settings, size, time, seconds, backdrop, waterline, mesh, PROGRESS.get())


def render(
    shader: Annotated[AnyPath, Help("A Godot canvas_item or spatial shader.", "SHADER")],
    *,
    output: Annotated[AnyPath, _file("The .png picture to write.")],
    settings: Annotated[
        _Values,
        Help(
            "A number, true or false, [x, y], #rrggbb or an image. TEXTURE is a 2D node's own. May be repeated.",
            "UNIFORM=VALUE",
            flags="--set",
        ),
    ] = None,
    size: Annotated[AnySize | None, Help("Of the picture.", "N|WxH", "the backdrop's, TEXTURE's, or 640x360")] = None,
    time: _Time = 0.0,
    backdrop: Annotated[AnyPath | None, Help("What the screen shows behind it.", "IMAGE")] = None,
    mesh: Annotated[AnyPath | None, Help("What a spatial shader is put on.", "FILE", "a ball")] = None,
) -> Path:
    """Draw any Godot shader, with no engine or GPU."""
    from toolkit.render.job import render

    return render(Path(shader), Path(output), settings or {}, size, time, backdrop, mesh)


def noise(*, output: Annotated[AnyPath, _file("A .png, .exr or .r16 file.")], **options: Unpack[NoiseOptions]) -> Path:
    """Make a noise texture that tiles."""
    from toolkit.textures.jobs import write_noise

    return write_noise(Path(output), options, PROGRESS.get())


def normal(
    height: Annotated[AnyPath, Help("An image, a sprite or an elevation model.", "HEIGHT")],
    *,
    output: Annotated[AnyPath, _file("A .png or .exr file.")],
    **options: Unpack[NormalOptions],
) -> Path:
    """Make a normal map from a height image."""
    from toolkit.textures.jobs import write_normal

    return write_normal(Path(height), Path(output), options, PROGRESS.get())


def shore(
    mask: Annotated[AnyPath, Help("An image in which white is wet, and black or clear is land.", "MASK")],
    *,
    output: Annotated[AnyPath, _file("The .png map to write.")],
    toward: Annotated[
        Literal["none", "auto", "right", "bottom", "left", "top"], Help("The edge that it flows out through.")
    ] = "auto",
    texel: Annotated[
        float | None, Help("Pixels of the mask to one of the map.", "PIXELS", "1, or more for a mask past 2048")
    ] = None,
    invert: Annotated[bool, Help("Black is wet.")] = False,
) -> Path:
    """Bake the distance to the shore, and the flow, for a top-down game."""
    from toolkit.textures.jobs import write_shore

    return write_shore(Path(mask), Path(output), toward, texel, invert)


def snow(
    source: Annotated[AnyPath | None, Help("Left out, the preset's own.", "HEIGHTMAP|MESH")] = None,
    *,
    output: Annotated[AnyPath, _file("An image, or .glb for vertex colours.")],
    preset: Annotated[AnyPath, Help("The preset whose snow it is.", "NAME")] = "snowy-rock",
    settings: Annotated[_Values, Help("Changes a value in it.", "KEY=VALUE", flags="--set")] = None,
    shelter_only: Annotated[bool, Help("Just the share of snowfall that arrives.")] = False,
    **options: Unpack[SnowOptions],
) -> Path:
    """Bake where snow lies on a heightmap or a mesh.

    With --preset winter, it bakes the map of a level's shelter that the node would capture.
    """
    from toolkit.snow_masks import write_snow

    return write_snow(source, Path(output), preset, settings or {}, shelter_only, options, PROGRESS.get())


def pack(
    preset: _Preset,
    *,
    tool: Annotated[Literal["terrain3d", "hterrain"], Help("The terrain tool.", flags="--for")],
    output: Annotated[AnyPath, Help("Where the textures go.", "DIR", flags="--output -o")],
    size: Annotated[AnySize, Help("Of every texture: a terrain needs them all alike.", "N|WxH")] = 1024,
    settings: _Settings = None,
) -> list[Path]:
    """Pack a preset's stone, top layer and snow for a terrain tool."""
    from toolkit.terrains.packing import write_packed

    return write_packed(preset, tool, Path(output), size, settings)


def splat(
    mask: Annotated[AnyPath, Help("White where the layer lies, as `shaderkit snow` bakes it.", "MASK")],
    *,
    layer: Annotated[int, Help("The texture's slot in the terrain, from 0.")],
    output: Annotated[AnyPath, _file("A .png splat map for HTerrain, or an .exr control map for Terrain3D.")],
    into: Annotated[AnyPath | None, Help("The map as it is painted.", "MAP", "an unpainted one")] = None,
) -> Path:
    """Paint a mask as one layer of a terrain's splat or control map."""
    from toolkit.terrains.splatting import write_splat

    return write_splat(Path(mask), Path(into) if into else None, layer, Path(output))


def list_presets() -> "list[Listing]":
    """List the project's presets and the built-in ones."""
    from toolkit.authoring import catalog

    return catalog.list_presets()


def show_preset(preset: _Preset, *, settings: _Settings = None) -> "list[Setting]":
    """Show each value, where it comes from, its range and its meaning."""
    from toolkit.authoring import catalog

    return catalog.show_preset(preset, settings)


def new_preset(
    name: Annotated[AnyPath, Help("A name for the project's preset folder, or a path ending in .toml.", "NAME")],
    *,
    extend: Annotated[AnyPath | None, Help("The preset to start from.", "PRESET", flags="--extend --from")] = None,
    effect: Annotated[str | None, Help("Or start from an effect's defaults.", "NAME")] = None,
    from_textures: Annotated[
        AnyPath | None, Help("A scanned texture set, or a photo, to make it of.", "FOLDER|ZIP|IMAGE")
    ] = None,
    top_textures: Annotated[AnyPath | None, Help("Another, for its top layer.", "FOLDER|ZIP|IMAGE")] = None,
    settings: _Settings = None,
) -> Path:
    """Write a short, commented preset of your own.

    Given just a built-in preset's name, it writes one that extends that and takes its place in the project.
    """
    from toolkit.authoring import editing

    return editing.new_preset(name, extend, effect, settings, from_textures, top_textures)[0]


def set_preset(
    preset: _Preset,
    settings: Annotated[_Values, Help("The new values.", "[KEY=VALUE]...")] = None,
    *,
    unset: Annotated[str | Iterable[str], Help("Take a key out, to inherit it again.", "KEY")] = (),
) -> Path:
    """Change values in a preset of your own. Its comments stay."""
    from toolkit.authoring import editing

    return editing.set_preset(preset, settings or {}, _names(unset))


def diff_presets(
    preset: _Preset,
    other: Annotated[AnyPath | None, Help("A preset, a .tres or .mat, or a built folder.", "OTHER")] = None,
) -> "list[Difference]":
    """Compare a preset with another, a material, or what it extends."""
    from toolkit.authoring import catalog

    return catalog.diff_presets(preset, other)


def check_presets(*presets: _Presets) -> list[Verdict]:
    """Check presets, or all the project's, and the files they name."""
    from toolkit.authoring import catalog

    return catalog.check_presets(presets)


def pull_preset(
    preset: _Preset,
    material: Annotated[AnyPath | None, Help("A .tres, .mat or built folder.", "MATERIAL", "the preset's")] = None,
) -> "list[Difference]":
    """Take values tuned and textures swapped in the engine into a preset."""
    from toolkit.authoring import editing

    return editing.pull_preset(preset, material)


def remove_preset(preset: _Preset, *, force: Annotated[bool, Help("Even if something uses it.")] = False) -> Path:
    """Delete a preset of your own. What was built from it stays."""
    from toolkit.authoring import editing

    return editing.remove_preset(preset, force)


def list_effects() -> "list[EffectListing]":
    """List the project's effects and the built-in ones."""
    from toolkit.authoring import effects

    return effects.list_effects()


def new_effect(
    name: Annotated[str, Help("For the effect, and for its preset.", "NAME")],
    *,
    domain: Annotated[
        Literal["canvas", "surface", "overlay"],
        Help("canvas is 2D, surface is a lit 3D material, and overlay covers a level."),
    ],
) -> Path:
    """Write a small working effect, and a preset for it, into the project."""
    from toolkit.authoring import effects

    return effects.new_effect(name, domain)


def _names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
