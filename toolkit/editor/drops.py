"""What the files that were dropped on the page are taken for."""

from pathlib import Path
from typing import Any

from toolkit.editor.drafts import Changes, open_draft
from toolkit.editor.workspace import Workspace
from toolkit.errors import ShaderkitError
from toolkit.files.images import IMAGE_SUFFIXES, open_image
from toolkit.mesh import MESH_SUFFIXES
from toolkit.presets.preset import Preset, layer_tables


def sort_drop(workspace: Workspace, name: str, changes: Changes, drop: str) -> dict[str, Any]:
    """A screenshot or a mesh to draw on, as `setting`, or the `changes` that put a texture set into the preset."""
    preset, folder = open_draft(workspace, name, changes).preset, workspace.drop_path(drop)
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
    meshes, images = (
        [file for file in files if file.suffix.lower() in ends] for ends in (MESH_SUFFIXES, IMAGE_SUFFIXES)
    )
    domain, takes_set = preset.effect.domain, "color" in layer_tables(preset.effect, "stone")
    if domain == "canvas" and len(images) == len(files) == 1:
        open_image(images[0])
        return {"setting": workspace.name_of(images[0])}
    if domain != "canvas" and len(meshes) == 1:
        from toolkit.files.meshes import read_mesh

        read_mesh(workspace.located(setting := workspace.name_of(meshes[0])))
        return {"setting": setting}
    if takes_set and not meshes and (images or [file.suffix.lower() for file in files] == [".zip"]):
        return _scan(workspace, name, changes, preset, files[0] if len(files) == 1 else folder, folder)
    wanted = "one screenshot" if domain == "canvas" else f"one mesh ({', '.join(MESH_SUFFIXES)})"
    raise ShaderkitError(f"{preset.effect.title} takes {wanted}{', or a texture set' * takes_set}.")


def _scan(
    workspace: Workspace, name: str, changes: Changes, preset: Preset, source: Path, folder: Path
) -> dict[str, Any]:
    from toolkit.authoring.scans import scanned

    tables = [f"textures.{table}" for table in layer_tables(preset.effect, "stone").values()]
    cleared = {key: None for key in preset.given if key.rpartition(".")[0] in tables}
    base = open_draft(workspace, name, {**{key: changes[key] for key in changes if key not in cleared}, **cleared})
    with scanned(source, base.preset, "stone", {}, folder / "unpacked", workspace.drops) as scan:
        found = {key: workspace.name_of(one) if isinstance(one, Path) else one for key, one in scan.settings.items()}
    notes = [f"{file}: {role}" for file, role in scan.taken.items()]
    notes += [f"Derived: {', '.join(scan.derived)}"] if scan.derived else []
    return {"changes": cleared | found, "notes": notes}
