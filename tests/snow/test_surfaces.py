import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.snow.geometry import UP, floor, moved, rule, slab, wind
from toolkit.errors import ShaderkitError
from toolkit.mesh import Mesh, joined
from toolkit.raster.rasterizer import rasterize
from toolkit.shapes.solids import box, sphere
from toolkit.snow.rays import Sky
from toolkit.snow.snowfall import cone
from toolkit.snow.surfaces import bake_uvs, bake_vertices
from toolkit.snow.texels import Layout, UnusableUvsError
from toolkit.textures.sampling import Texture, sample

SOFT = cone(UP, 20, 32)


def at_vertices(mask, mesh, lod=0.0):
    return sample(Texture(np.dstack([mask] * 4), mipmaps=True), mesh.uvs.T, lod)[0]


def test_the_top_of_a_box_is_white_and_its_walls_are_bare():
    mesh = box(cells=2)
    sky, top = Sky([mesh], SOFT), mesh.normals[:, 1] > 0.5
    assert np.array_equal(bake_vertices(mesh, sky, rule()), top)
    assert np.array_equal(at_vertices(bake_uvs(mesh, sky, 256, rule()), mesh), top)


@pytest.mark.parametrize("offset", [0, 3000])
def test_under_a_slab_is_bare_and_the_open_floor_is_white(offset):
    mesh, roof = (moved(part, (offset, offset, 0)) for part in (floor(cells=15), slab()))
    sky = Sky([mesh, roof], SOFT)
    for mask in (bake_uvs(mesh, sky, 16, rule()), bake_vertices(mesh, sky, rule()).reshape(16, 16)):
        assert mask[:7, :7].max() < 0.05
        assert min(mask[9:].min(), mask[:, 9:].min()) > 0.95
        assert 0.05 < mask[3, 7] < 0.5 < mask[3, 8] < 0.95


@pytest.mark.parametrize("bearing", [0, 40, 160, 235])
def test_a_wall_leaves_a_bare_strip_on_its_lee_side(bearing):
    direction = wind(50, bearing)
    wall = moved(box((0.25, 2, 30)), (0, 1, 0))
    bare = bake_uvs(floor(), Sky([floor(), wall], cone(direction, 0, 1)), 64, None) == 0
    lee, windward = (bare[:, :31], bare[:, 33:])[:: 1 if direction[0] > 0 else -1]
    assert np.abs(lee.sum(1) - 8 * 2 * abs(direction[0]) / direction[1]).max() <= 1
    assert not windward.any()


def test_no_snow_slips_between_the_triangles_of_a_roof():
    roof = moved(floor(cells=32), (0, 1, 0))
    assert bake_uvs(floor(), Sky([floor(), roof], cone(UP, 0, 1)), 16, None).max() == 0


def test_a_sphere_is_sheltered_by_itself_alone_and_shows_no_seam():
    mesh = sphere(cells=10)
    sky = Sky([mesh], cone(UP, 90, 48))
    expected = 1 - np.arccos(mesh.normals[:, 1].clip(-1, 1)) / np.pi  # of the upper half of the sky
    assert np.abs(at_vertices(bake_uvs(mesh, sky, 170, None), mesh) - expected).max() < 0.08
    values = bake_vertices(mesh, sky, None)
    assert np.abs(values - expected).max() < 0.08
    _, first, place = np.unique(mesh.positions, axis=0, return_index=True, return_inverse=True)
    assert np.array_equal(values, values[first][place.ravel()])


def test_no_dark_line_runs_where_two_parts_meet():
    mound = moved(sphere(5, cells=24), (0, -4.5, 0))  # it rises through the floor 2.18 m from the middle
    mask = bake_uvs(floor(), Sky([floor(), mound], SOFT), 64, None)
    radius = np.hypot(*np.ogrid[-31.5:32, -31.5:32]) / 8
    assert mask[radius > 2.18 - 1.42 / 8].min() == 1
    assert mask[radius < 1.5].max() == 0


def test_padding_holds_in_the_mipmaps():
    mesh = replace(floor(), uvs=floor().uvs * 0.2 + 0.37)
    assert bake_uvs(mesh, Sky([mesh], SOFT), 67, None).min() == 1


def test_an_island_smaller_than_a_texel_gets_its_own_value():
    hidden = replace(moved(floor(0.05), (0, -1, 0)), uvs=floor().uvs * 0.004 + 0.88)
    mesh = joined([replace(floor(), uvs=floor().uvs * 0.75), hidden])
    mask = bake_uvs(mesh, Sky([mesh], SOFT), 16, None)
    assert (mask[5, 5], mask[14, 14]) == (1, 0)


def test_the_normals_say_which_side_is_out():
    mesh = replace(floor(), triangles=floor().triangles[:, ::-1])
    assert bake_vertices(mesh, Sky([mesh], SOFT), rule()).min() == 1


def test_degenerate_triangles_change_nothing():
    clean = floor(cells=4)
    mesh = replace(clean, triangles=np.vstack([[0, 0, 0], [0, 1, 2], clean.triangles, [7, 7, 9]]))
    skies = Sky([clean, slab()], SOFT), Sky([mesh, slab()], SOFT)
    assert np.array_equal(bake_vertices(clean, skies[0], rule()), bake_vertices(mesh, skies[1], rule()))
    assert np.array_equal(bake_uvs(clean, skies[0], 16, rule()), bake_uvs(mesh, skies[1], 16, rule()))


@pytest.mark.parametrize(
    ("uvs", "cause"),
    [
        (lambda uvs: None, "missing"),
        (lambda uvs: uvs * np.nan, "NaN"),
        (lambda uvs: uvs * 0 + 0.3, "no area on 100%"),
        (lambda uvs: uvs * (0, 1), "no area on 100%"),
        (lambda uvs: uvs * 4, "leave the square"),
        (lambda uvs: np.abs(uvs - 0.5), "overlap"),
        (lambda uvs: np.tile(floor().uvs, (6, 1)), "overlap"),
        (lambda uvs: np.vstack([uvs[:-4], uvs[:4]]), "overlap"),
    ],
)
def test_unusable_uvs_are_named(uvs, cause):
    mesh = Mesh(box().positions, box().normals, box().triangles, uvs(box().uvs))
    with pytest.raises(UnusableUvsError, match=cause):
        bake_uvs(mesh, Sky([mesh], SOFT), 32, None)


@pytest.mark.parametrize("turn", [1, -1], ids=["upright", "mirrored"])
def test_texels_show_what_the_rasteriser_draws(turn):
    size, mesh = 61, sphere()
    mesh = replace(mesh, uvs=mesh.uvs[:, ::turn] * np.float32([1, 0.6]))  # the last rows hold no triangle
    (u, v), layout = mesh.uvs.T.astype(float), Layout(mesh)
    drawn = rasterize(np.stack([2 * u - 1, 1 - 2 * v, 0 * u, 0 * u + 1]), mesh.triangles, (size, size), "none")
    points = np.zeros((size * size, 3))
    for rows in slice(0, 9), slice(9, 50), slice(50, size):
        texels = layout.texels(size, rows)
        points[texels.index] = texels.interpolate(mesh.positions)
    expected = drawn.image(drawn.interpolate(mesh.positions.T))
    assert drawn.covered.mean() > 0.2
    assert np.allclose(points.reshape(size, size, 3)[drawn.covered], expected[drawn.covered], atol=1e-6)


def test_progress_rises_to_one():
    heard = []
    bake_uvs(floor(), Sky([floor()], SOFT), 32, None, heard.append)
    assert len(heard) > 10
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_a_machine_without_embree_is_told_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "embreex", None)
    with pytest.raises(ShaderkitError, match="embreex"):
        Sky([floor()], SOFT)
