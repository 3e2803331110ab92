"""What the default rock must show, drawn by real Godot."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from harness.godot import Job, draw, version
from harness.scenes import placed, seen
from tests.engines.batches import batch
from toolkit.arrays import normalize, srgb_to_linear
from toolkit.mesh import transformed
from toolkit.raster.rasterizer import spatial_fragments
from toolkit.raster.scenes import SpatialScene
from toolkit.shapes.solids import box, sphere
from toolkit.textures.sampling import Texture

pytestmark = pytest.mark.engine

ROCK = "res://snowy-rock/snowy-rock.tres"
SIZE = 64
WALLS = [placed(turn=quarter * np.pi / 2) for quarter in range(4)]
FACES = [*WALLS, placed(tilt=-np.pi / 2), placed(tilt=np.pi / 2)]
ONE_TILE_A_FACE = {"snow": False, "albedo_scale": (0.5, 0.5), "normal_scale": (0.5, 0.5)}
ONE_TILE_A_FACE |= {"albedo_offset": (1, 1), "normal_offset": (1, 1), "scatter": (0, 0), "variation": 0}


def image(red, green=None, blue=None, alpha=1.0):
    channels = np.broadcast_arrays(red, red if green is None else green, red if blue is None else blue, alpha, [[0]])
    return Texture(np.dstack(channels[:4]).astype(np.float32), repeat=True)


FLAT = image(0.5, 0.5, 1.0)
# White snow on black stone, so that the albedo is the cover.
PLAIN = {"shade_color": (1, 1, 1, 1), "snow_sparkle": 0, "snow_bumps": 0, "snow_lip": 0, "snow_depth": 0}
COVER = PLAIN | {"rock_color": (0, 0, 0, 1), "snow_color": (1, 1, 1, 1)}
EVEN = COVER | {"normal_map": FLAT, "snow_breakup": 0}


def bare(mesh):
    return replace(mesh, uvs=None, tangents=None)


def face_on(turn):
    """One face of a 2 m box, filling the picture exactly."""
    camera = turn.copy()
    camera[:3, 3] = turn[:3, 2] * (1 + 1 / np.tan(np.radians(20)))
    return SpatialScene(bare(box()), np.eye(4), camera, (SIZE, SIZE))


def geometry(scene, values):
    """Values given at the vertices of an untransformed mesh, at each pixel."""
    fragments = spatial_fragments(scene, scene.mesh.positions.T)
    return fragments.image(fragments.interpolate(values.T))


BALL = seen(bare(sphere(cells=16)), np.eye(4), (96, 96))
BALL_NORMALS = normalize(geometry(BALL, BALL.mesh.normals), -1)
ON_BALL = BALL_NORMALS.any(-1)


JOBS, drawing = batch(ROCK)


def write_shadow_scenes(project):
    material = (project / "snowy-rock/snowy-rock.tres").read_text()
    for name, depth in [("level", 0), ("deep", 1)]:
        (project / f"snowy-rock/{name}.tres").write_text(f"{material}shader_parameter/snow_depth = {depth}.0\n")
        (project / f"{name}.tscn").write_text(f"""[gd_scene format=3]
            [ext_resource type="Material" path="snowy-rock/{name}.tres" id="1"]
            [sub_resource type="BoxMesh" id="1"]
            size = Vector3(2, 2, 2)
            [sub_resource type="PlaneMesh" id="2"]
            size = Vector2(20, 20)
            [node name="Scene" type="Node3D"]
            [node name="Box" type="MeshInstance3D" parent="."]
            mesh = SubResource("1")
            material_override = ExtResource("1")
            [node name="Floor" type="MeshInstance3D" parent="."]
            position = Vector3(0, -1, 0)
            mesh = SubResource("2")
            [node name="Sun" type="DirectionalLight3D" parent="."]
            rotation_degrees = Vector3(-45, -90, 0)
            shadow_enabled = true
            [node name="Camera" type="Camera3D" parent="."]
            position = Vector3(0, 9, 0)
            rotation_degrees = Vector3(-90, 0, 0)
            projection = 1
            size = 10.0
            far = 20.0
            """)


@pytest.fixture(scope="module", params=["forward_plus", "godot3"])
def pictures(request, imported):
    project, godot = imported(request.param), version(request.param)
    write_shadow_scenes(project)
    jobs = [job for each in JOBS.values() for job in each if job.scene or godot == 4]
    return dict(zip(jobs, draw(project, request.param, jobs), strict=True))


@pytest.fixture
def drawn(request, pictures):
    jobs = JOBS[request.function.__name__]
    if jobs[0] not in pictures:
        pytest.skip("the scene is written for Godot 4")
    return [pictures[job] for job in jobs]


def degrees_between(a, b):
    return np.degrees(np.arccos(np.clip((a * b).sum(-1), -1, 1)))


DOWN, RIGHT = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
DOME = image(0.5 + 0.25 * RIGHT, 0.5 - 0.25 * DOWN, 1.0)  # green is up


@drawing(
    (BALL, {"snow": False, "normal_map": FLAT}),
    *((face_on(turn), ONE_TILE_A_FACE | {"normal_map": DOME}) for turn in FACES),
)
def test_a_flat_map_gives_the_surface_normal_and_a_dome_is_convex_on_all_six_faces(drawn):
    ball, *faces = drawn
    assert degrees_between(ball.normal, BALL_NORMALS)[ON_BALL & ball.covered].max() < 1
    leaning_outward = np.dstack([RIGHT / 2, -DOWN / 2, np.sqrt(1 - (RIGHT**2 + DOWN**2) / 4)])
    for turn, face in zip(FACES, faces, strict=True):
        assert degrees_between(face.normal @ turn[:3, :3], leaning_outward)[1:-1, 1:-1].max() < 1


LETTER = np.zeros((SIZE, SIZE))
LETTER[8:56, 16:24] = LETTER[8:16, 16:52] = LETTER[28:36, 16:40] = 1
LETTERED = ONE_TILE_A_FACE | {"albedo": image(LETTER)}
SCENES = [replace(face_on(turn), transform=placed(scale=(x, 1, 1))) for turn in WALLS for x in (1, -1)]


@drawing(*((scene, LETTERED | {"space": space}) for scene in SCENES for space in (0, 1)))
def test_a_letter_f_reads_correctly_on_all_four_walls_of_a_box_and_of_its_mirror_image(drawn):
    for wall in drawn:
        assert np.array_equal(wall.albedo[..., 0] > 0.3, LETTER > 0)


def repeats(wall, period):
    """The autocorrelation of a wall's albedo, one period across and one down."""
    grey = wall.albedo.mean(2)
    return [np.corrcoef(x[period:].ravel(), x[:-period].ravel())[0, 1] for x in (grey.T, grey)]


def large_wall(tiles):
    """A wall that is so many tiles of 3 m wide, from as far as it takes to see it all."""
    scene = replace(face_on(WALLS[0]), transform=placed(scale=(1.5 * tiles,) * 3), size=(192, 192), far=2000)
    scene.camera[:3, 3] *= 1.5 * tiles
    return scene


USUAL = {"snow": False, "albedo_scale": (1 / 3, 1 / 3)}
OFF = USUAL | {"scatter": (0, 0), "variation": 0, "far_scale": 1}


@drawing(
    (large_wall(6), OFF),
    (large_wall(6), USUAL | {"far_scale": 1}),
    (large_wall(6), OFF | {"scatter": (1, 0)}),
    (large_wall(64), USUAL),
    (large_wall(64), OFF),
)
def test_a_large_wall_does_not_repeat_from_near_or_far_and_is_no_blur_from_afar(drawn):
    tiled, near, beds, far, blur = drawn
    assert min(repeats(tiled, 32)) > 0.99
    assert max(*repeats(near, 32), *repeats(beds, 32), *repeats(far, 3), *repeats(far, 24)) < 0.5
    assert near.albedo.std() > 0.9 * tiled.albedo.std(), "the blending keeps the contrast"
    assert far.albedo[..., 1].std() > 3 * blur.albedo[..., 1].std()


FINISHED = {"orm_map": image(0.4, 0.6, 0.0), "smoothness": 0.5, "snow_smoothness": 0.1}


@drawing(*((face_on(WALLS[0]), FINISHED | {"snow_amount": amount}) for amount in (0, 1)))
def test_the_orm_map_gives_occlusion_and_roughness_and_snow_covers_both(drawn):
    stone, snow = drawn
    assert (stone.occluded, stone.smoothness) == (pytest.approx(0.6, abs=0.01), pytest.approx(0.7, abs=0.01))
    assert (snow.occluded, snow.smoothness) == (pytest.approx(0, abs=0.01), pytest.approx(0.1, abs=0.01))


RED = EVEN | {"top_color": (1, 0, 0, 1), "variation": 0, "snow_amount": 0, "top_amount": 0.5}
STEPS = {"albedo": image(0.0, alpha=np.repeat([[0.0], [1.0]], SIZE // 2, 0)), "snow_noise": image(0.5)}


@drawing(
    (BALL, RED | {"top_breakup": 0}),
    (face_on(FACES[4]), ONE_TILE_A_FACE | RED | STEPS | {"top_amount": 0.2}),
    (BALL, RED | {"snow_amount": 0.1, "top_breakup": 0}),
)
def test_the_top_layer_lies_on_flat_parts_in_the_hollows_first_and_under_the_snow(drawn):
    ball, floor, snowy = drawn
    level = np.where(ON_BALL & ball.covered, BALL_NORMALS[..., 1], np.nan)
    assert ball.albedo[level > 0.55, 0].min() > 0.99 and ball.albedo[level < 0.35].max() < 0.002
    assert floor.albedo[2:30, :, 0].min() > 0.99 and floor.albedo[34:62].max() < 0.002
    assert snowy.albedo[level > 0.92].min() > 0.99 and snowy.albedo[(level > 0.55) & (level < 0.75), 1].max() < 0.002


TRANSFORMS = [placed(turn=np.pi / 2), placed(2.2, 0.9), placed(scale=(-1, 1, 1)), placed(0.5, scale=(1, 3, 0.5))]
TURNED = [replace(BALL, mesh=transformed(BALL.mesh, np.linalg.inv(t)), transform=t) for t in TRANSFORMS]


@drawing(*((scene, {"wetness": 0.5}) for scene in [BALL, *TURNED]))
def test_the_same_shape_looks_the_same_under_any_rotation_and_scale(drawn):
    first, *others = drawn
    for other in others:
        both = first.covered & other.covered
        assert both.sum() > 0.99 * first.covered.sum()
        assert np.abs(first.albedo - other.albedo)[both].mean() < 0.003
        assert degrees_between(first.normal, other.normal)[both].mean() < 0.3


MOVE = placed(turn=1.1, tilt=0.4, at=(3.3, 1.2, -7))
MOVED = replace(BALL, transform=MOVE, camera=MOVE @ BALL.camera)


@drawing(*((scene, {"snow": False, "space": space}) for space in (0, 1) for scene in (BALL, MOVED)))
def test_in_object_space_the_texture_moves_with_the_object(drawn):
    slides, slid, stays, stayed = drawn
    assert np.abs(slides.albedo - slid.albedo)[ON_BALL].mean() > 0.03
    assert np.abs(stays.albedo - stayed.albedo)[ON_BALL].mean() < 0.002
    assert np.median(degrees_between(stays.normal @ MOVE[:3, :3].T, stayed.normal)[ON_BALL]) < 0.3


AMOUNTS = np.linspace(0, 1, 6)
FADE = EVEN | {"snow_amount": 0.5, "snow_direction": (0, 0, 1), "wetness": 0.5, "snow_level": -0.5, "snow_fade": 1}


@drawing((face_on(WALLS[0]), FADE), *((BALL, COVER | {"snow_amount": amount}) for amount in AMOUNTS))
def test_cover_grows_from_none_to_all_with_the_amount_and_fades_in_above_the_snow_line(drawn):
    wall, *balls = drawn
    covers = [ball.albedo[ball.covered, 0] for ball in balls]
    assert covers[0].max() < 0.002 and covers[-1].min() > 0.99
    assert all((more >= less).all() and more.mean() > less.mean() for less, more in pairwise(covers[:-1]))

    upward = wall.albedo[::-1, SIZE // 2, 0]
    assert upward[: SIZE // 4].max() < 0.002 and upward[SIZE // 2 :].min() > 0.99
    assert (np.diff(upward) >= 0).all() and ((upward > 0.05) & (upward < 0.95)).sum() >= 8


FINISH = PLAIN | {"snow_color": (0.9, 0.6, 0.3, 1), "snow_smoothness": 0.8, "metallic": 1}
LEDGES = image(0.5, np.repeat([[0.95], [0.05]], SIZE // 2, 0), 1.0)  # its top half faces up
ON_LEDGES = ONE_TILE_A_FACE | EVEN | {"snow": True, "normal_map": LEDGES, "snow_amount": 0.4}


@drawing(
    (BALL, FINISH | {"snow_amount": 1, "snow_fill": 1}),
    (face_on(WALLS[0]), ON_LEDGES),
    (BALL, EVEN),
    (BALL, EVEN | {"snow_breakup": 0.6, "snow_patch_size": 1}),
    (BALL, {"snow": False}),
)
def test_snow_has_its_own_finish_settles_by_the_bumps_fills_them_and_has_a_broken_edge(drawn):
    buried, wall, even, broken, stone = drawn
    on = ON_BALL & buried.covered
    assert np.abs(buried.albedo[on] - srgb_to_linear(np.array([0.9, 0.6, 0.3]))).max() < 0.01
    assert np.abs(buried.smoothness[on] - 0.8).max() < 0.01 and buried.metallic[on].max() < 0.01
    assert degrees_between(buried.normal, BALL_NORMALS)[on].max() < 1
    assert degrees_between(stone.normal, BALL_NORMALS)[on].mean() > 5
    assert wall.albedo[2:30].min() > 0.99 and wall.albedo[34:62].max() < 0.002

    def edge_spread(ball):
        return BALL_NORMALS[(ball.albedo[..., 0] > 0.2) & (ball.albedo[..., 0] < 0.8), 1].std()

    assert edge_spread(broken) > 3 * edge_spread(even)


HARD_BOX = seen(bare(box(cells=3)), np.eye(4), (96, 96))
HARD_BOX.camera[:3, 3] *= 1.8


@drawing((HARD_BOX, {"snow_depth": 0}), (HARD_BOX, {"snow_depth": 0.5}))
def test_snow_depth_lifts_a_hard_edged_box_without_tearing_it(drawn):
    level, lifted = drawn
    assert lifted.position[..., 1].max() == pytest.approx(1.5, abs=0.02)
    assert lifted.covered.sum() > 1.1 * level.covered.sum()
    runs_down_each_column = (np.diff(lifted.covered.astype(int), axis=0) == 1).sum(0)
    assert runs_down_each_column.max() == 1, "a tear would show the background between two faces"


@drawing(*(Job(f"res://{name}.tscn", size=(100, 100)) for name in ("level", "deep")))
def test_the_shadow_grows_with_the_snow(drawn):
    """Seen from above, with the sun 45 degrees up in the west, a 2 m box's shadow is as long as the box is high."""
    level, deep = ((picture[50, 60:, 0] < 0.5 * picture[50, -1, 0]).sum() / 10 for picture in drawn)
    assert level == pytest.approx(2, abs=0.15)
    # A top corner is 35 degrees above the origin, and gets 92% of the lift.
    assert deep == pytest.approx(2.92, abs=0.15)


TOP = face_on(FACES[4])
FINE_BOX = box(cells=8)
EAST = (FINE_BOX.positions[:, :1] > 0).astype(np.float32)
TOP = replace(
    TOP, mesh=replace(FINE_BOX, uvs=FINE_BOX.positions[:, ::2] / 2 + 0.5, colors=EAST * [1, 0, 0, 0] + [0, 1, 1, 1])
)
SOUTH = replace(image(np.repeat([[0.0], [1.0]], 8, 0)), repeat=False)
MASKED = COVER | {"snow_mask": SOUTH, "snow_amount": 1, "mask_area": (-1, -1.5, 2, 2)}


@drawing(*((TOP, MASKED | {"mask": mask}) for mask in range(4)), (TOP, MASKED | {"mask": 1, "snow_amount": 0}))
def test_each_kind_of_mask_keeps_snow_out_and_the_amount_stays_adjustable(drawn):
    none, by_uv, by_vertex, from_above, thawed = (surface.albedo[..., 0] for surface in drawn)
    assert none.min() > 0.99 and thawed.max() < 0.002
    assert by_uv[:28].max() < 0.002 and by_uv[36:].min() > 0.99
    assert by_vertex[:, :32].max() < 0.002 and by_vertex[:, 40:].min() > 0.99
    assert from_above[:12].max() < 0.002 and from_above[20:].min() > 0.99
