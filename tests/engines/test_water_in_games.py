"""The default water among a game's own lights, nodes and settings, in every renderer. Each is launched once."""

from types import SimpleNamespace

import numpy as np
import pytest

from harness.folders import export_of
from harness.godot import QUICK, RENDERERS, Job, draw, version
from harness.scenes import pattern
from tests.engines.test_water import MIRROR, STILL, centre_row, plain
from tests.engines.tscn import Call, Color, Node, Script, Vector, scene_text
from toolkit.project import open_preset
from toolkit.raster.scenes import CanvasScene

pytestmark = pytest.mark.engine

MATERIAL, HELPER = "res://lake/lake.tres", "res://lake/lake_helper.tscn"
LAKE = open_preset("lake").values
WIDTH, HEIGHT, LINE = 200, 240, 120
RECT = (-40, LINE - 16, WIDTH + 80, HEIGHT - LINE + 36)  # that of water()
SHALLOWS = np.s_[LINE + 12 : LINE + 60, 10:-10, :3]
ROLLOVER = 50
DIM, PALE = 0.2, 0.36  # skies that stay short of glare under a lamp
LEVEL = 1 / 255
AMBIENTS = {"dusk": (0.4, 0.4, 0.4), "night": (0.04, 0.1, 0.3), "overbright": (1.5, 1.2, 1.0)}
BUSY = pattern(WIDTH, HEIGHT)
ROWS = np.arange(HEIGHT)[:, None, None]
TILES = {
    4: """extends TileMapLayer
func _ready():
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_RGB8))
	source.texture_region_size = Vector2i(4, 4)
	source.create_tile(Vector2i(1, 1))
	tile_set = TileSet.new()
	tile_set.tile_size = Vector2i(4, 4)
	tile_set.add_source(source)
	for cell in 70 * 40:
		set_cell(Vector2i(cell % 70 - 10, cell / 70 + 20), 0, Vector2i(1, 1))
""",
    3: """extends TileMap
func _ready():
	tile_set = TileSet.new()
	tile_set.create_tile(0)
	tile_set.tile_set_texture(0, load("res://lake/noise.png"))
	tile_set.tile_set_region(0, Rect2(4, 4, 4, 4))
	cell_size = Vector2(4, 4)
	for cell in 70 * 40:
		set_cell(cell % 70 - 10, cell / 70 + 20, 0)
""",
}


def shore(sky, bed=0.3):
    backdrop = plain(bed, WIDTH, HEIGHT)
    backdrop[: LINE - 4, :, :3] = sky
    return backdrop


def water(left=-40, right=WIDTH + 40, **properties):
    edges = {"offset_left": left, "offset_right": right, "offset_top": LINE - 16, "offset_bottom": HEIGHT + 20}
    return Node("res://lake/lake.tscn", **edges, **properties)


def scenes(godot):
    """By name: the nodes, the backdrop, the uniforms, and anything else for the job."""

    def white(width, height):
        gradient = Node("Gradient", colors=Call("PackedColorArray" if godot == 4 else "PoolColorArray", (1,) * 8))
        return Node("GradientTexture2D", gradient=gradient, width=width, height=height)

    def ambient(color):
        return Node("CanvasModulate", color=Color(*color))

    def lamp(**properties):
        return Node("PointLight2D", texture=white(64, 64), texture_scale=20, **{"energy": 0.5} | properties)

    def shaped(kind, **properties):
        return Node(kind, Node(HELPER), material=MATERIAL, **properties)

    def effect():
        screen = "uniform sampler2D SCREEN_TEXTURE : hint_screen_texture;" * (godot == 4)
        code = (
            f"shader_type canvas_item; {screen} void fragment() {{ COLOR = texture(SCREEN_TEXTURE, SCREEN_UV).bgra; }}"
        )
        material = Node("ShaderMaterial", shader=Node("Shader", code=code))
        return Node("ColorRect", material=material, offset_right=WIDTH, offset_bottom=HEIGHT)

    corners = Call("PackedVector2Array", (-50, 70, 90, 20, 300, 80, 260, 400, 100, 300, -70, 380))
    polygon = shaped("Polygon2D", polygon=corners, position=Vector(7, 13), rotation=0.1)
    tiles = shaped("TileMap" if godot == 3 else "TileMapLayer", script=Script(TILES[godot]))
    middle = {"position": Vector(100, LINE + 62)}  # of a rectangle like water()'s
    region = {"region_enabled": True, "region_rect": Call("Rect2", (900, 1500, 70, 39)), "scale": Vector(4, 4)}
    world = {"world_space": True, "horizon": LINE}
    lights = {
        "day": [],
        **{name: [ambient(color)] for name, color in AMBIENTS.items()},
        "lamp": [lamp()],
        "lamp at dusk": [ambient(AMBIENTS["dusk"]), lamp()],
        "mixing lamp": [lamp(blend_mode=2, energy=1)],
        "lamp in the dark": [ambient((0, 0, 0)), lamp(energy=1)],
    }
    if godot == 4:
        lights["sun"] = [Node("DirectionalLight2D", energy=0.5)]
    swimmer = {sky: shore(sky) for sky in (0.4, 1.0)}
    for backdrop in swimmer.values():
        backdrop[LINE:, WIDTH // 2 :, :3] = 0.6
    silhouette = shore(0, bed=0)
    marked = plain(0, WIDTH, HEIGHT)
    marked[LINE - 32 : LINE - 28, :, :3] = 1
    found = {
        **{(name, sky): ([*nodes, water()], shore(sky)) for name, nodes in lights.items() for sky in (DIM, PALE)},
        "dry": ([], BUSY),
        "dry lamp": (lights["lamp at dusk"], BUSY),
        "busy lamp": ([*lights["lamp at dusk"], water()], BUSY),
        "plain": ([water()], BUSY),
        "tinted": ([water(color=Color(1, 0.5, 0.25))], BUSY),
        "modulated": ([water(modulate=Color(1, 0.5, 0.25))], BUSY),
        "faded": ([water(modulate=Color(1, 1, 1, 0.5))], BUSY),
        "effect after": ([water(), effect()], BUSY),
        "effect before": ([effect(), water()], BUSY[..., [2, 1, 0, 3]]),
        "silhouette": ([water()], silhouette),
        "silhouette alone": ([water()], silhouette * (ROWS > 20), {}, {"viewport": {"transparent_bg": True}}),
        "nothing": ([water()], None, {}, {"viewport": {"transparent_bg": True}}),
        "bed alone": (
            [water()],
            BUSY * (ROWS > LINE),
            {},
            {"viewport": {"transparent_bg": True}},
        ),
        "two": ([water(right=100), water(left=100)], BUSY),
        "two, plain": ([water(right=100), water(left=100)], shore(PALE)),
        "one, plain": ([water()], shore(PALE)),
        "centred": ([shaped("Sprite2D", texture=white(280, 156), **middle)], BUSY),
        "scaled": ([shaped("Sprite2D", texture=white(35, 13), scale=Vector(8, 12), **middle)], BUSY),
        "flipped": ([shaped("Sprite2D", texture=white(280, 156), flip_v=True, flip_h=True, **middle)], BUSY),
        "region": ([shaped("Sprite2D", texture=white(1024, 2048), **region, **middle)], BUSY),
        "odd": ([shaped("Sprite2D", texture=white(101, 156), **middle)], marked, MIRROR),
        "polygon": ([polygon], BUSY, world),
        "tiles": ([tiles], BUSY, world),
        "world": ([water()], BUSY, world),
        "polygon at dusk": ([ambient(AMBIENTS["dusk"]), polygon], shore(PALE), world),
        "polygon from its origin": (
            [shaped("Polygon2D", polygon=corners, position=Vector(0, -4))],
            BUSY,
            {"horizon": 124},
        ),
        **{("swimmer", sky): ([water()], backdrop) for sky, backdrop in swimmer.items()},
        **{("bed", sky): ([water()], shore(sky)) for sky in swimmer},
        **{
            ("camera", drop): (
                [water(), camera(godot, drop)],
                shore(np.array(LAKE["sky_color"][:3])),
                STILL,
            )
            for drop in (0, 100)
        },
        **{("clock", time): ([water()], BUSY, {}, {"time": time}) for time in (0, ROLLOVER - 0.0003, 5)},
    }
    if godot == 4:
        sky = Node("Environment", background_mode=2, sky=Node("Sky", sky_material=Node("ProceduralSkyMaterial")))
        hdr = {"viewport": {"use_hdr_2d": True}}
        found |= {
            "hdr": ([water()], BUSY, {}, hdr),
            "hdr at dusk": ([ambient(AMBIENTS["dusk"]), water()], BUSY, {}, hdr),
            "dry hdr at dusk": ([ambient(AMBIENTS["dusk"])], BUSY, {}, hdr),
            "bare nothing": (
                [Node("ColorRect", material=MATERIAL, **water().properties)],
                None,
                {},
                {"viewport": {"transparent_bg": True}},
            ),
            "sorted at dusk": ([ambient(AMBIENTS["dusk"]), water(y_sort_enabled=True)], shore(PALE)),
            "silhouette over 3D": ([Node("Camera3D", environment=sky), water()], silhouette * (ROWS > 20)),
            "group": ([Node("CanvasGroup", water())], shore(PALE)),
            "clipped": ([Node("Polygon2D", water(), polygon=corners, clip_children=1)], shore(PALE)),
        }
    return found


def camera(godot, drop):
    return Node("Camera2D", position=Vector(WIDTH / 2, HEIGHT / 2 + drop), **{"current": True} if godot == 3 else {})


@pytest.fixture(scope="module", params=RENDERERS)
def game(request, imported):
    renderer, godot = request.param, version(request.param)
    project = imported(renderer, ("lake",), f"{QUICK}limits/time/time_rollover_secs={ROLLOVER}\n")

    def job(file, nodes, backdrop, uniforms=(), more=()):
        (project / file).write_text(scene_text(Node("Node2D", *nodes), godot))
        return Job(f"res://{file}", None, dict(uniforms), backdrop=backdrop, size=(WIDTH, HEIGHT), **dict(more))

    jobs = {name: job(f"{index}.tscn", *scene) for index, (name, scene) in enumerate(scenes(godot).items())}
    pictures = dict(zip(jobs, draw(project, renderer, list(jobs.values())), strict=True))
    return SimpleNamespace(pictures=pictures, renderer=renderer, godot=godot, lake=project / "lake")


def apart(one, other):
    """The largest difference of colour, in levels."""
    return np.abs(one - other)[..., :3].max() * 255


def assert_alike(one, other):
    """A glint magnifies the rounding of a position, so a few pixels may differ."""
    assert (np.abs(one - other)[..., :3].max(-1) > 2.5 * LEVEL).mean() < 0.001


@pytest.mark.parametrize("light", [*AMBIENTS, "lamp", "lamp at dusk", "lamp in the dark", "sun"])
def test_everything_is_lit_once(game, light):
    """The game's light is the same all over, so the whole picture is the day's, times the light that the sky got."""
    if (light, PALE) not in game.pictures:
        pytest.skip("Godot 3 has no DirectionalLight2D")
    for sky in (DIM, PALE):
        day, lit = (game.pictures[name, sky][..., :3] for name in ("day", light))
        gain = game.pictures[light, PALE][50, 50, :3] / game.pictures["day", PALE][50, 50, :3]
        assert np.abs(gain - 1).max() > 0.09 or light == "lamp in the dark"
        assert np.abs(lit - (day * gain).clip(0, 1))[LINE + 8 :].max() < 2.5 * LEVEL
        foam = np.s_[LINE - 3 : LINE + 4]
        assert lit[foam].max(0).mean(0) == pytest.approx((day * gain).clip(0, 1)[foam].max(0).mean(0), abs=0.02)


def test_the_emulator_lights_it_as_godot_does(game):
    picture = game.pictures["busy lamp"]
    lamp = tuple(game.pictures["lamp", PALE][50, 50, :3] / game.pictures["day", PALE][50, 50, :3] - 1)
    scene = CanvasScene(game.pictures["dry lamp"], RECT, ambient=AMBIENTS["dusk"], lamp=lamp)
    (emulated,) = export_of(game.lake, f"godot{game.godot}").draw(scene, {}, {}).values()
    assert apart(emulated, picture) < 2


def test_a_lamp_in_mix_mode_leaves_the_reflection(game):
    day, lit = (
        (game.pictures[name, PALE] - game.pictures[name, DIM])[SHALLOWS].mean() for name in ("day", "mixing lamp")
    )
    assert 0.8 * day < lit < 1.02 * day


def test_the_helpers_leave_no_mark_above_the_water(game):
    for name in ("plain", "centred", "two", "effect before"):
        assert apart(game.pictures[name][: LINE - 5], game.pictures["dry"][: LINE - 5]) == 0


def test_modulate_tints_and_fades_it(game):
    plain, tinted, modulated, faded = (game.pictures[name] for name in ("plain", "tinted", "modulated", "faded"))
    assert apart(tinted[SHALLOWS], plain[SHALLOWS] * [1, 0.5, 0.25]) < 1.5
    assert apart(faded, (plain + BUSY) / 2) < 1.5
    assert apart(tinted[: LINE - 5], game.pictures["dry"][: LINE - 5]) == 0
    if game.godot == 4:
        assert apart(modulated, tinted) < 1.5
    else:  # modulate comes mixed with the CanvasModulate there, so it tints the water's own colours only
        red, _, blue = (plain - modulated)[LINE + 100 :, :, :3].mean((0, 1))
        assert abs(red) < LEVEL and blue > 0.3


def test_it_works_with_effects_that_read_the_screen_before_and_after_it(game):
    assert apart(game.pictures["effect after"], game.pictures["plain"][..., [2, 1, 0, 3]]) < 1.5
    assert apart(game.pictures["effect before"], game.pictures["plain"]) < 1.5


def test_hdr_2d_draws_the_same_and_is_emulated(game):
    if game.godot == 3:
        pytest.skip("Godot 3 has no HDR 2D")
    assert apart(game.pictures["hdr"], game.pictures["plain"]) <= 1
    export = export_of(game.lake, "godot4")
    for name, dry, ambient in [("hdr", "dry", (1, 1, 1)), ("hdr at dusk", "dry hdr at dusk", AMBIENTS["dusk"])]:
        scene = CanvasScene(game.pictures[dry], RECT, ambient=ambient, hdr=game.renderer != "gl_compatibility")
        (emulated,) = export.draw(scene, {}, {}).values()
        assert apart(emulated, game.pictures[name]) <= 1


def test_with_no_screen_to_read_it_is_water_of_its_own_colour(game):
    names = ["nothing", "bare nothing"] + ["group", "clipped"] * (game.renderer == "gl_compatibility")
    for name in game.pictures.keys() & names:
        top = game.pictures[name][LINE + 12 : LINE + 24]
        assert np.median(top[..., :3], (0, 1)) == pytest.approx(LAKE["water_color"][:3], abs=0.06), name
        assert top[..., 3].min() > 0.9
    assert not game.pictures["nothing"][: LINE - 5].any()
    # With a bed but no sky, nothing is reflected, and so nothing is darkened.
    tinted = BUSY[SHALLOWS].mean((0, 1)) * 0.42 + np.array(LAKE["water_color"][:3]) * 0.58
    assert game.pictures["bed alone"][SHALLOWS].mean((0, 1)) == pytest.approx(tinted, abs=0.04)


def test_black_that_is_drawn_is_not_taken_for_empty(game):
    for name in game.pictures.keys() & {"silhouette", "silhouette alone", "silhouette over 3D"}:
        assert game.pictures[name][SHALLOWS].mean() < 0.1, name


def test_in_a_group_it_reflects_where_godot_lets_it(game):
    if game.renderer not in ("mobile", "forward_plus"):
        pytest.skip("the others give a group no screen")
    for name in ("group", "clipped"):
        assert apart(game.pictures[name], game.pictures["one, plain"]) < 1.5


def test_two_waters_side_by_side_have_no_seam(game):
    assert apart(game.pictures["two, plain"][LINE + 16 :], game.pictures["one, plain"][LINE + 16 :]) < 1.5
    two, one = (
        np.abs(np.diff(game.pictures[name][LINE - 5 :, :, :3], axis=1)).mean((0, 2)) for name in ("two", "plain")
    )
    assert two[92:108].max() < 1.5 * one[92:108].max()
    assert_alike(*(np.delete(game.pictures[name], np.s_[84:116], 1) for name in ("two", "plain")))


@pytest.mark.parametrize("name", ["centred", "scaled", "flipped", "region"])
def test_a_sprite_draws_what_a_color_rect_does(game, name):
    assert_alike(game.pictures[name], game.pictures["plain"])


def test_a_sprite_has_its_line_even_on_pixels_that_lie_exactly_on_its_edge(game):
    picture = game.pictures["odd"][LINE : HEIGHT - 8, :, 0]
    wet = picture.any(0)
    assert wet.sum() == 101
    assert [centre_row(column) for column in picture.T[wet]] == pytest.approx([30] * 101, abs=0.05)


@pytest.mark.parametrize("name", ["world", "polygon", "tiles", "polygon from its origin"])
def test_world_space_gives_one_line_on_any_node(game, name):
    assert_alike(game.pictures[name], game.pictures["plain"])


def test_the_helper_scene_lights_any_node_once(game):
    assert_alike(game.pictures["polygon at dusk"], game.pictures["dusk", PALE])


def test_y_sorting_keeps_the_helpers_in_order(game):
    if game.godot == 3:
        pytest.skip("only a YSort node sorts there")
    assert_alike(game.pictures["sorted at dusk"], game.pictures["dusk", PALE])


def test_a_swimmer_shows_under_a_bright_sky(game):
    def contrast(sky):
        with_him, without = (game.pictures[name, sky][LINE + 4 : LINE + 60, 120:, :3] for name in ("swimmer", "bed"))
        return (with_him - without).mean((1, 2))

    assert (contrast(1.0) > 0.4 * contrast(0.4)).all() and contrast(0.4).min() > 5 * LEVEL


def test_the_water_stays_the_same_when_what_it_reflects_leaves_the_screen(game):
    whole, dropped = game.pictures["camera", 0], game.pictures["camera", 100]
    assert apart(whole[LINE + 8 :], dropped[LINE + 8 - 100 : -100]) < 1.5


def test_the_waves_loop_when_the_projects_clock_does(game):
    start, end, later = (game.pictures["clock", time] for time in (0, ROLLOVER - 0.0003, 5))
    assert apart(start, end) < 3 and apart(start, later) > 30
