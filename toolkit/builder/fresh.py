"""What a preset gives for one folder, before anything that was tuned or edited there is taken into account."""

from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path

from toolkit.builder.assets import Maker, generator
from toolkit.builder.fingerprints import BINARY, fingerprint
from toolkit.builder.owners import origins
from toolkit.builder.record import MESH, Made, Record
from toolkit.effects.effect import SHORE, SHORE_TEXEL
from toolkit.effects.find import SIDECARS
from toolkit.files.text import read_bytes
from toolkit.targets import is_unity
from toolkit.targets.base import Asset, Target
from toolkit.targets.detect import project_root
from toolkit.targets.godot.settings import time_rollover
from toolkit.targets.unity.metas import guid_in

MESH_FILES = (".glb", ".obj", ".dae")


def fresh_build(
    maker: Maker, target: Target, folder: Path, last: Record | None
) -> tuple[Asset, dict[str, bytes], Record]:
    """The asset, its files and their record. Pictures and meshes that the `last` build left count as they are.

    That saves the baking, and keeps a build on one machine up to date on another, whose last bits may differ.
    """
    reused = maker.reusable(last, folder) if last else {}
    skipped = last.bake if last and MESH in reused else None
    mesh_file = last.made[MESH].file if last and skipped else ""
    asset = replace(maker.asset(reused, skipped, mesh_file), identity=_place(folder))
    loops = [name for name in asset.effect.playing("loop") if name not in maker.preset.given]
    if loops and not is_unity(target.name) and (rollover := time_rollover(folder)):
        asset = replace(asset, values={**asset.values, **dict.fromkeys(loops, rollover)})
    kept = {last.made[name].file: reused[name] for name in reused} if last else {}
    kept |= {name: read_bytes(folder / name) for name in _scenery(last, asset, folder, reused)} if last else {}
    files = target.write(replace(asset, kept=kept), folder)
    made = {name: Made(_file_of(name, asset, files), recipe, generator()) for name, recipe in maker.recipes.items()}
    kept = {name: kept[name] for name in kept.keys() & files.keys()}
    files |= kept
    prints = {
        name: last.files[name] if last and name in kept else fingerprint(folder / name, data)
        for name, data in files.items()
        if not name.endswith(SIDECARS)
    }
    linked = [*target.shaders(asset), *(one.file for one in made.values())]
    record = Record(
        name=asset.name,
        description=asset.description,
        target=target.name,
        effect=asset.effect,
        backdrop=asset.backdrop,
        origins=origins(maker.preset, folder),
        values=asset.values,
        files=prints,
        made=made,
        aliases=tuple(sorted(filter(None, (guid_in(files.get(f"{name}.meta", b"").decode()) for name in linked)))),
        bake=skipped or maker.bake_summary(),
    )
    return asset, files, record


def _scenery(last: Record, asset: Asset, folder: Path, reused: Container[str]) -> list[str]:
    """The demo's pictures and meshes, as far as they would come out the same."""
    same = (last.effect, last.backdrop, not last.bake) == (asset.effect, asset.backdrop, not asset.mesh)
    same &= last.values == asset.values or not asset.effect.raw  # a raw effect's line moves the backdrop's shore
    if asset.effect.has_shore:  # the ground follows it
        same &= SHORE in reused and last.values.get(SHORE_TEXEL) == asset.values[SHORE_TEXEL]
    if not (same and all(one.generator == generator() for one in last.made.values())):
        return []
    names = last.files.keys() - {one.file for one in last.made.values()}
    return [name for name in names if name.endswith(BINARY) and (folder / name).is_file()]


def _file_of(name: str, asset: Asset, files: Mapping[str, bytes]) -> str:
    if name == MESH:
        return next(file for file in files if file.endswith(MESH_FILES))
    return next(file for file in files if files[file] is asset.images[name])


def _place(folder: Path) -> str:
    """The folder's path within its game project, from which new GUIDs follow."""
    game = project_root(folder)
    return (folder.resolve().relative_to(game) if game else folder.resolve()).as_posix()
