"""What the default rock must show, drawn by real Godot."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from harness.godot import Job, draw, import_project, make_project, version
from harness.scenes import placed, seen
from toolkit.arrays import normalize, srgb_to_linear
from toolkit.builder.job import build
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


@pytest.fixture(scope="module", params=["forward_plus", "godot3"])
def godot(request, tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("rock"), request.param)
    build(["snowy-rock"], [f"godot{version(request.param)}"], project, {"textures.stone.size": 128})
    import_project(project, request.param)

    def run(*jobs):
        return draw(project, request.param, [job if isinstance(job, Job) else Job(ROCK, *job) for job in jobs])

    run.project, run.version = project, version(request.param)
    return run


def degrees_between(a, b):
    return np.degrees(np.arccos(np.clip((a * b).sum(-1), -1, 1)))


def test_a_flat_map_gives_the_surface_normal_and_a_dome_is_convex_on_all_six_faces(godot):
    down, right = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
    dome = image(0.5 + 0.25 * right, 0.5 - 0.25 * down, 1.0)  # green is up
    ball, *faces = godot(
        (BALL, {"snow": False, "normal_map": FLAT}),
        *((face_on(turn), ONE_TILE_A_FACE | {"normal_map": dome}) for turn in FACES),
    )
    assert degrees_between(ball.normal, BALL_NORMALS)[ON_BALL & ball.covered].max() < 1
    leaning_outward = np.dstack([right / 2, -down / 2, np.sqrt(1 - (right**2 + down**2) / 4)])
    for turn, face in zip(FACES, faces, strict=True):
        assert degrees_between(face.normal @ turn[:3, :3], leaning_outward)[1:-1, 1:-1].max() < 1


def test_a_letter_f_reads_correctly_on_all_four_walls_of_a_box_and_of_its_mirror_image(godot):
    letter = np.zeros((SIZE, SIZE))
    letter[8:56, 16:24] = letter[8:16, 16:52] = letter[28:36, 16:40] = 1
    uniforms = ONE_TILE_A_FACE | {"albedo": image(letter)}
    scenes = [replace(face_on(turn), transform=placed(scale=(x, 1, 1))) for turn in WALLS for x in (1, -1)]
    for wall in godot(*((scene, uniforms | {"space": space}) for scene in scenes for space in (0, 1))):
        assert np.array_equal(wall.albedo[..., 0] > 0.3, letter > 0)


def repeats(wall, period):
    """The autocorrelation of a wall's albedo, one period across and one down."""
    grey = wall.albedo.mean(2)
    return [np.corrcoef(x[period:].ravel(), x[:-period].ravel())[0, 1] for x in (grey.T, grey)]


def test_a_large_wall_does_not_repeat_from_near_or_far_and_is_no_blur_from_afar(godot):
    def wall(tiles):
        """A wall that is so many tiles of 3 m wide, from as far as it takes to see it all."""
        scene = replace(face_on(WALLS[0]), transform=placed(scale=(1.5 * tiles,) * 3), size=(192, 192), far=2000)
        scene.camera[:3, 3] *= 1.5 * tiles
        return scene

    usual = {"snow": False, "albedo_scale": (1 / 3, 1 / 3)}
    off = usual | {"scatter": (0, 0), "variation": 0, "far_scale": 1}
    tiled, near, beds, far, blur = godot(
        (wall(6), off),
        (wall(6), usual | {"far_scale": 1}),
        (wall(6), off | {"scatter": (1, 0)}),
        (wall(64), usual),
        (wall(64), off),
    )
    assert min(repeats(tiled, 32)) > 0.99
    assert max(*repeats(near, 32), *repeats(beds, 32), *repeats(far, 3), *repeats(far, 24)) < 0.5
    assert near.albedo.std() > 0.9 * tiled.albedo.std(), "the blending keeps the contrast"
    assert far.albedo[..., 1].std() > 3 * blur.albedo[..., 1].std()


def test_the_orm_map_gives_occlusion_and_roughness_and_snow_covers_both(godot):
    given = {"orm_map": image(0.4, 0.6, 0.0), "smoothness": 0.5, "snow_smoothness": 0.1, "snow_fill": 1}
    stone, snow = godot(*((face_on(WALLS[0]), given | {"snow_amount": amount}) for amount in (0, 1)))
    assert (stone.occluded, stone.smoothness) == (pytest.approx(0.6, abs=0.01), pytest.approx(0.7, abs=0.01))
    assert (snow.occluded, snow.smoothness) == (pytest.approx(0, abs=0.01), pytest.approx(0.1, abs=0.01))


def test_the_top_layer_lies_on_flat_parts_in_the_hollows_first_and_under_the_snow(godot):
    red = EVEN | {"top_color": (1, 0, 0, 1), "variation": 0, "snow_amount": 0, "top_amount": 0.5}
    steps = {"albedo": image(0.0, alpha=np.repeat([[0.0], [1.0]], SIZE // 2, 0)), "snow_noise": image(0.5)}
    ball, floor, snowy = godot(
        (BALL, red | {"top_breakup": 0}),
        (face_on(FACES[4]), ONE_TILE_A_FACE | red | steps | {"top_amount": 0.2}),
        (BALL, red | {"snow_amount": 0.1, "top_breakup": 0}),
    )
    level = np.where(ON_BALL & ball.covered, BALL_NORMALS[..., 1], np.nan)
    assert ball.albedo[level > 0.55, 0].min() > 0.99 and ball.albedo[level < 0.35].max() < 0.002
    assert floor.albedo[2:30, :, 0].min() > 0.99 and floor.albedo[34:62].max() < 0.002
    assert snowy.albedo[level > 0.92].min() > 0.99 and snowy.albedo[(level > 0.55) & (level < 0.75), 1].max() < 0.002


def test_the_same_shape_looks_the_same_under_any_rotation_and_scale(godot):
    transforms = [placed(turn=np.pi / 2), placed(2.2, 0.9), placed(scale=(-1, 1, 1)), placed(0.5, scale=(1, 3, 0.5))]
    scenes = [replace(BALL, mesh=transformed(BALL.mesh, np.linalg.inv(t)), transform=t) for t in transforms]
    first, *others = godot(*((scene, {"wetness": 0.5}) for scene in [BALL, *scenes]))
    for other in others:
        both = first.covered & other.covered
        assert both.sum() > 0.99 * first.covered.sum()
        assert np.abs(first.albedo - other.albedo)[both].mean() < 0.003
        assert degrees_between(first.normal, other.normal)[both].mean() < 0.3


def test_in_object_space_the_texture_moves_with_the_object(godot):
    move = placed(turn=1.1, tilt=0.4, at=(3.3, 1.2, -7))
    moved = replace(BALL, transform=move, camera=move @ BALL.camera)
    slides, slid, stays, stayed = godot(
        *((scene, {"snow": False, "space": space}) for space in (0, 1) for scene in (BALL, moved))
    )
    assert np.abs(slides.albedo - slid.albedo)[ON_BALL].mean() > 0.03
    assert np.abs(stays.albedo - stayed.albedo)[ON_BALL].mean() < 0.002
    assert np.median(degrees_between(stays.normal @ move[:3, :3].T, stayed.normal)[ON_BALL]) < 0.3


def test_cover_grows_from_none_to_all_with_the_amount_and_fades_in_above_the_snow_line(godot):
    amounts = np.linspace(0, 1, 6)
    fade = EVEN | {"snow_amount": 0.5, "snow_direction": (0, 0, 1), "wetness": 0.5, "snow_level": -0.5, "snow_fade": 1}
    wall, *balls = godot((face_on(WALLS[0]), fade), *((BALL, COVER | {"snow_amount": amount}) for amount in amounts))
    covers = [ball.albedo[ball.covered, 0] for ball in balls]
    assert covers[0].max() < 0.002 and covers[-1].min() > 0.99
    assert all((more >= less).all() and more.mean() > less.mean() for less, more in pairwise(covers[:-1]))

    upward = wall.albedo[::-1, SIZE // 2, 0]
    assert upward[: SIZE // 4].max() < 0.002 and upward[SIZE // 2 :].min() > 0.99
    assert (np.diff(upward) >= 0).all() and ((upward > 0.05) & (upward < 0.95)).sum() >= 8


def test_snow_has_its_own_finish_settles_by_the_bumps_fills_them_and_has_a_broken_edge(godot):
    finish = PLAIN | {"snow_color": (0.9, 0.6, 0.3, 1), "snow_smoothness": 0.8, "metallic": 1}
    ledges = image(0.5, np.repeat([[0.95], [0.05]], SIZE // 2, 0), 1.0)  # its top half faces up
    on_ledges = ONE_TILE_A_FACE | EVEN | {"snow": True, "normal_map": ledges, "snow_amount": 0.4}
    buried, wall, even, broken, stone = godot(
        (BALL, finish | {"snow_amount": 1, "snow_fill": 1}),
        (face_on(WALLS[0]), on_ledges),
        (BALL, EVEN),
        (BALL, EVEN | {"snow_breakup": 0.6, "snow_patch_size": 1}),
        (BALL, {"snow": False}),
    )
    on = ON_BALL & buried.covered
    assert np.abs(buried.albedo[on] - srgb_to_linear(np.array([0.9, 0.6, 0.3]))).max() < 0.01
    assert np.abs(buried.smoothness[on] - 0.8).max() < 0.01 and buried.metallic[on].max() < 0.01
    assert degrees_between(buried.normal, BALL_NORMALS)[on].max() < 1
    assert degrees_between(stone.normal, BALL_NORMALS)[on].mean() > 5
    assert wall.albedo[2:30].min() > 0.99 and wall.albedo[34:62].max() < 0.002

    def edge_spread(ball):
        return BALL_NORMALS[(ball.albedo[..., 0] > 0.2) & (ball.albedo[..., 0] < 0.8), 1].std()

    assert edge_spread(broken) > 3 * edge_spread(even)


def test_snow_depth_lifts_a_hard_edged_box_without_tearing_it(godot):
    scene = seen(bare(box(cells=3)), np.eye(4), (96, 96))
    scene.camera[:3, 3] *= 1.8
    level, lifted = godot((scene, {"snow_depth": 0}), (scene, {"snow_depth": 0.5}))
    assert lifted.position[..., 1].max() == pytest.approx(1.5, abs=0.02)
    assert lifted.covered.sum() > 1.1 * level.covered.sum()
    runs_down_each_column = (np.diff(lifted.covered.astype(int), axis=0) == 1).sum(0)
    assert runs_down_each_column.max() == 1, "a tear would show the background between two faces"


def test_the_shadow_grows_with_the_snow(godot):
    """Seen from above, with the sun 45 degrees up in the west, a 2 m box's shadow is as long as the box is high."""
    if godot.version == 3:
        pytest.skip("the scene is written for Godot 4")
    material = (godot.project / "snowy-rock/snowy-rock.tres").read_text()
    for name, depth in [("level", 0), ("deep", 1)]:
        (godot.project / f"snowy-rock/{name}.tres").write_text(f"{material}shader_parameter/snow_depth = {depth}.0\n")
        (godot.project / f"{name}.tscn").write_text(f"""[gd_scene format=3]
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
    pictures = godot(*(Job(f"res://{name}.tscn", size=(100, 100)) for name in ("level", "deep")))
    level, deep = ((picture[50, 60:, 0] < 0.5 * picture[50, -1, 0]).sum() / 10 for picture in pictures)
    assert level == pytest.approx(2, abs=0.15)
    # A top corner is 35 degrees above the origin, and gets 92% of the lift.
    assert deep == pytest.approx(2.92, abs=0.15)


def test_each_kind_of_mask_keeps_snow_out_and_the_amount_stays_adjustable(godot):
    top = face_on(FACES[4])
    mesh = box(cells=8)
    east = (mesh.positions[:, :1] > 0).astype(np.float32)
    top = replace(
        top, mesh=replace(mesh, uvs=mesh.positions[:, ::2] / 2 + 0.5, colors=east * [1, 0, 0, 0] + [0, 1, 1, 1])
    )
    south = replace(image(np.repeat([[0.0], [1.0]], 8, 0)), repeat=False)
    masked = COVER | {"snow_mask": south, "snow_amount": 1, "mask_area": (-1, -1.5, 2, 2)}
    none, by_uv, by_vertex, from_above, thawed = (
        surface.albedo[..., 0]
        for surface in godot(
            *((top, masked | {"mask": mask}) for mask in range(4)), (top, masked | {"mask": 1, "snow_amount": 0})
        )
    )
    assert none.min() > 0.99 and thawed.max() < 0.002
    assert by_uv[:28].max() < 0.002 and by_uv[36:].min() > 0.99
    assert by_vertex[:, :32].max() < 0.002 and by_vertex[:, 40:].min() > 0.99
    assert from_above[:12].max() < 0.002 and from_above[20:].min() > 0.99
