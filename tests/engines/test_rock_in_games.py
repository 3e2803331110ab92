"""The default rock among a game's own nodes and settings, in every renderer. Each draws all its scenes at once."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from harness.godot import QUICK, RENDERERS, Job, draw, import_project, make_project, version
from harness.scenes import placed
from tests.engines.tscn import Color, Node, Script, Transform, Vector, scene_text
from toolkit.arrays import srgb_to_linear
from toolkit.builder.job import build
from toolkit.files.meshes import encode_glb
from toolkit.mesh import transformed
from toolkit.shapes.solids import box
from toolkit.textures.sampling import Texture

pytestmark = pytest.mark.engine

ROCK, SIZE = "res://snowy-rock/snowy-rock.tres", (128, 96)
OLD_NAMES = '[importer_defaults]\nscene={"gltf/naming_version": 0}\n'
NODE, INSTANCE = placed(0.4, 0.2, (1.2, 1, 0.9), (0.5, 0.2, 0)), placed(0.9, 0.5, (2.2, 0.6, 1), (-0.4, 0.1, 0.3))
SETTINGS = {
    "default": {},
    "object space": {"space": 1, "snow_direction": (0.9, 1, -0.5)},
    "lifted": {"snow_depth": 0.4, "snow_level": 0, "snow_fade": 0.3},
    "vertex mask": {"mask": 2},
}
MULTIMESH = """extends MultiMeshInstance{suffix}
func _ready():
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = get_child(0).mesh
	multimesh.instance_count = 1
	multimesh.set_instance_transform(0, get_child(0).transform)
"""
# White snow on black stone under even white light, so that a pixel shows its cover.
COVER = {"rock_color": "#000000", "snow_color": "#ffffff", "textures.stone.size": 32, "snow_amount": 0.45}
COVER |= {"shade_color": "#ffffff", "snow_sparkle": 0, "occlusion_strength": 0}
HALF_SHELTERED = {"rock_color": (0, 0, 0, 1), "snow_color": (1, 1, 1, 1), "snow_amount": 1, "mask": 1}
HALF_SHELTERED |= {"snow_mask": Texture(np.full((1, 1, 4), 0.5, np.float32)), "occlusion_strength": 0}
DECK_SIZE, DECK_PLACE = (12, 0.3, 3), placed(0.3, 0.1, at=(1, 3, -1))


def view(turn, tilt, distance, at=(0, 0, 0), **properties):
    matrix = placed(turn, tilt)
    matrix[:3, 3] = at + matrix[:3, 2] * distance
    light = {"ambient_light_source": 2, "ambient_light_color": Color(1, 1, 1), "ambient_light_sky_contribution": 0}
    even = Node("Environment", background_mode=1, background_color=Color(1, 0, 1), **light)
    return Node("Camera3D", transform=Transform(matrix), fov=40, environment=even, **properties)


def scenes(godot):
    """By name: the nodes, and the uniforms."""
    ball = Node("SphereMesh", radial_segments=24, rings=12, radius=0.5, height=1)
    sun = Node("DirectionalLight3D", transform=Transform(placed(0.8, -0.7)), light_energy=0.4)
    near = [view(0.3, -0.5, 4.5), sun]

    def mesh(shape, matrix=None, **properties):
        placement = Transform(np.eye(4) if matrix is None else matrix)
        return Node("MeshInstance3D", mesh=shape, transform=placement, **{"material_override": ROCK} | properties)

    cube = "BoxMesh" if godot == 4 else "CubeMesh"
    carrier = {"transform": Transform(NODE), "material_override": ROCK}
    script = Script(MULTIMESH.format(suffix="3D" * (godot == 4)))
    columns = ", ".join("vec4({}, {}, {}, {})".format(*column) for column in INSTANCE.T)
    code = f"shader_type particles; void process() {{ TRANSFORM = mat4({columns}); }}"
    process = Node("ShaderMaterial", shader=Node("Shader", code=code))
    kinds = {
        "mesh": mesh(ball, NODE @ INSTANCE),
        "multimesh": Node("MultiMeshInstance3D", mesh(ball, INSTANCE, visible=False), script=script, **carrier),
    }
    if godot == 4:
        start = {"amount": 1, "preprocess": 0.2, "local_coords": True}
        kinds["particle"] = Node("GPUParticles3D", draw_pass_1=ball, process_material=process, **start, **carrier)

    blend = (
        {"transparency": 1, "shading_mode": 0} if godot == 4 else {"flags_transparent": True, "flags_unshaded": True}
    )
    overlay = Node("StandardMaterial3D", albedo_color=Color(0, 1, 0), **blend)
    overlaid = [mesh(ball, NODE @ INSTANCE, material_overlay=overlay), *near]
    floor = mesh(Node("PlaneMesh", size=Vector(400, 400)))
    deck = mesh(Node(cube, size=Vector(*DECK_SIZE)), DECK_PLACE, material_override="res://pass/pass.tres")
    terrain = Node("res://pass/pass.tscn", deck)
    blocks = [mesh(Node(cube, size=Vector(2, 2, 2)), placed(at=(x, 0, 0))) for x in (-1, 1)]
    return {
        **{(kind, name): ([node, *near], SETTINGS[name]) for kind, node in kinds.items() for name in SETTINGS},
        "overlay": (overlaid, {}),
        "far overlay": ([Node("Node3D", *overlaid, transform=Transform(placed(at=(900, 20, 700))))], {}),
        "blocks": ([*blocks, view(0, 0, 40, at=(0, 1, 0), projection=1, size=0.5)], {}),
        "grazing": ([floor, view(0, -0.2, 12, projection=1, size=2)], {"snow": False}),
        "from above": ([floor, view(0, -np.pi / 2, 12, projection=1, size=2)], {"snow": False}),
        "thin snow": ([floor, view(0, -np.pi / 2, 12, projection=1, size=2)], HALF_SHELTERED),
        "deck": ([terrain, view(0, -np.pi / 2, 30, projection=1, size=12)], {}),
        "beneath": ([terrain, view(0, -np.pi / 2, 2, projection=1, size=12)], {}),
        "shipped": ([Node("res://snowy-rock/snowy-rock.tscn"), *near], {"rock_color": (0, 1, 0, 1), "snow": False}),
    }


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """One for each version of Godot, with its default filtering and the glTF names of a project from Godot 4.0."""
    folder = tmp_path_factory.mktemp("rock")
    Image.fromarray(np.tile(np.arange(32, dtype=np.uint16) * 2000, (32, 1))).save(folder / "slope.png")
    (folder / "deck.glb").write_bytes(encode_glb(transformed(box(DECK_SIZE), DECK_PLACE)))
    bake = 'heightmap = "slope.png"\noccluders = ["deck.glb"]\nextent = 20\nheight = 1\ndrift = 0\nspread = 5'
    (folder / "pass.toml").write_text(f'format = 1\nextend = "snowy-rock"\n[bake]\n{bake}\n')
    for godot, renderer in ((4, "mobile"), (3, "godot3")):
        project = make_project(folder / str(godot), renderer, QUICK + OLD_NAMES * (godot == 4))
        build(["snowy-rock"], [f"godot{godot}"], project, {"textures.stone.size": 256})
        build([folder / "pass.toml"], [f"godot{godot}"], project, COVER)
        import_project(project, renderer)
    return folder


@pytest.fixture(scope="module", params=RENDERERS)
def game(request, projects):
    renderer, godot = request.param, version(request.param)
    project = projects / str(godot)

    def job(file, nodes, uniforms):
        (project / file).write_text(scene_text(Node("Node3D", *nodes), godot))
        return Job(f"res://{file}", None, uniforms, size=SIZE)

    jobs = {name: job(f"{index}.tscn", *scene) for index, (name, scene) in enumerate(scenes(godot).items())}
    pictures = dict(zip(jobs, draw(project, renderer, list(jobs.values())), strict=True))
    return SimpleNamespace(pictures=pictures, project=project)


def is_background(picture):
    return (picture[..., 0] > 0.9) & (picture[..., 1] < 0.1)


@pytest.mark.parametrize("kind", ["multimesh", "particle"])
@pytest.mark.parametrize("settings", SETTINGS)
def test_a_stretched_instance_draws_as_a_mesh_with_that_transform(game, kind, settings):
    if (kind, settings) not in game.pictures:
        pytest.skip("Godot 3 draws particles as a MultiMesh")
    mesh, instance = (game.pictures[name, settings] for name in ("mesh", kind))
    rock = ~is_background(mesh)
    assert rock.mean() > 0.08 and 0.1 < (mesh[rock][:, 1] > 0.9).mean() < 0.9, "both snow and stone show"
    assert (np.abs(mesh - instance).max(-1) > 3 / 255).sum() < 0.005 * rock.sum()


def test_by_default_it_moves_no_vertex(game):
    for name in ("overlay", "far overlay"):
        drawn = game.pictures[name][~is_background(game.pictures[name])]
        assert len(drawn) > 1000 and drawn[:, 0].max() < 0.1, name
    # Two blocks that abut, from the side: their tops are level, and where their colliders would be.
    assert (is_background(game.pictures["blocks"]) == (np.arange(SIZE[1]) < SIZE[1] / 2)[:, None]).all()


def test_ground_keeps_its_detail_at_a_grazing_angle(game):
    """At 11 degrees, trilinear filtering alone keeps about a sixth of the detail across the view."""
    grazing, from_above = (np.abs(np.diff(game.pictures[name][..., 1])).mean() for name in ("grazing", "from above"))
    assert grazing > 0.5 * from_above


def test_half_the_snow_gives_half_the_light(game):
    assert srgb_to_linear(game.pictures["thin snow"][..., 1]).mean() == pytest.approx(0.5, abs=0.03)


def test_a_bridge_has_snow_on_its_deck_and_none_beneath(game):
    z, x = (np.mgrid[: SIZE[1], : SIZE[0]] + 0.5 - np.reshape(SIZE[::-1], (2, 1, 1)) / 2) * 12 / SIZE[1]
    along, _, across, _ = np.abs(np.einsum("ij,jyx->iyx", np.linalg.inv(DECK_PLACE), [x, 0 * x + 3.15, z, 0 * x + 1]))
    past_edge = np.maximum(along - DECK_SIZE[0] / 2, across - DECK_SIZE[2] / 2)
    deck, beneath = (game.pictures[name][..., 1] for name in ("deck", "beneath"))
    assert deck[past_edge < -0.1].min() > 0.95
    assert beneath[past_edge < -1].max() < 0.15 and beneath[past_edge > 1].min() > 0.95


def test_the_shipped_scene_keeps_its_material_under_the_oldest_gltf_names(game):
    settings = (game.project / "snowy-rock/mesh.glb.import").read_text()
    assert "gltf/naming_version=0" in settings or game.project.name == "3"
    picture = game.pictures["shipped"]
    red, green, _ = picture[~is_background(picture)][:, :3].mean(0)
    assert green > 2.5 * red
