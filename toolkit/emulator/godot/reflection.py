"""The light that a surface sends to the camera, by the formulas of Godot 4's Forward+."""

from functools import cache

import numpy as np

from toolkit.arrays import mix, normalize, saturate, smoothstep
from toolkit.emulator.godot.stages import run_stage
from toolkit.emulator.maths import dot
from toolkit.emulator.values import Value, floats, join
from toolkit.files.images import as_rgba
from toolkit.language.tree import Program
from toolkit.textures.sampling import Texture, ddx, ddy, sample

SIDE, MARGIN = 24, 0.5 / 128  # of the table of reflected light, which reaches as far as the centres of Godot's texels


def lit_color(program: Program, out: dict[str, Value], to_sun: Value, ambient: Value, opaque: bool) -> Value:
    """Linear light and alpha, from what the fragment stage left."""
    color, alpha, modes = out["ALBEDO"], out["ALPHA"], program.render_modes
    if "unshaded" not in modes:
        out = out | {"NORMAL": normalize(out["NORMAL"]), "VIEW": -normalize(out["LIGHT_VERTEX"]), "LIGHT": to_sun}
        if opaque:
            out["ROUGHNESS"] = _widened(out["ROUGHNESS"], out["NORMAL"])
        if "vertex_lighting" in modes:
            diffuse, specular = out["vertex diffuse"], out["vertex specular"] * _head_on(out)
        elif "light" in program.functions:
            out, _ = run_stage(program, "light", _sun() | out)
            diffuse, specular, alpha = out["DIFFUSE_LIGHT"], out["SPECULAR_LIGHT"], out["ALPHA"]
        else:
            diffuse, specular = _diffuse(modes, out), _specular(program, out)
            specular = specular + _clearcoat(out) if "CLEARCOAT" in program.used else specular
            alpha = np.minimum(alpha, 0) if "shadow_to_opacity" in modes else alpha  # nothing is in shadow
        ambient = mix(ambient, out["IRRADIANCE"][:3], out["IRRADIANCE"][3]) * ("ambient_light_disabled" not in modes)
        shade = mix(1, out["AO"], out["AO_LIGHT_AFFECT"])
        if "shadow_to_opacity" in modes:
            alpha = np.minimum(alpha, saturate(np.linalg.norm(ambient * out["AO"] * color, axis=0)))
        color = color * (1 - out["METALLIC"]) * (ambient * out["AO"] + diffuse * shade) + specular * shade
        color = color + out["EMISSION"]
    elif "shadow_to_opacity" in modes:
        alpha = np.minimum(alpha, 0)
    if "fog_disabled" not in modes:
        color = mix(color, out["FOG"][:3], out["FOG"][3])
    return join((color * out["PREMUL_ALPHA_FACTOR"]).astype(np.float32), alpha)


def vertex_light(modes: list[str], vertices: dict[str, Value], to_sun: Value) -> dict[str, Value]:
    """With vertex_lighting: Lambert's light and a Blinn highlight at each vertex."""
    if "vertex_lighting" not in modes:
        return {}
    normal, roughness = vertices["scaled normal"], vertices["ROUGHNESS"]  # Godot does not normalise it for this
    facing, shininess = saturate(dot(normal, to_sun)), 2000 * (1.2 - roughness) ** 5
    aligned = saturate(dot(normal, normalize(to_sun - normalize(vertices["VERTEX"]))))
    return {
        "vertex diffuse": (facing + roughness) / (1 + roughness) ** 2 if "diffuse_lambert_wrap" in modes else facing,
        "vertex specular": aligned**shininess * (shininess + 2) / 8 * facing * ("specular_disabled" not in modes),
    }


def _widened(roughness: Value, normal: Value) -> Value:
    """Godot's roughness limiter: where the normal turns quickly between pixels, highlights spread."""
    variance = (np.square(ddx(normal)) + np.square(ddy(normal))).sum(0)
    return np.sqrt(np.minimum(roughness * roughness + np.minimum(variance / 2, 0.18), 1))


def _sun() -> dict[str, Value]:
    """What light() is told. Godot's lights are brighter by pi, which a physical surface divides out again."""
    return {
        "LIGHT_COLOR": floats([np.pi] * 3),
        "LIGHT_IS_DIRECTIONAL": np.ones(1, bool),
        **dict.fromkeys(("ATTENUATION", "SPECULAR_AMOUNT"), floats(1)),
        **dict.fromkeys(("DIFFUSE_LIGHT", "SPECULAR_LIGHT"), floats([0, 0, 0])),
    }


def _cosines(out: dict[str, Value]) -> tuple[Value, Value, Value, Value]:
    """Between the normal and the light, the view and the half vector; and between the light and the half vector."""
    normal, light, half = out["NORMAL"], out["LIGHT"], normalize(out["VIEW"] + out["LIGHT"])
    return dot(normal, light), np.maximum(dot(normal, out["VIEW"]), 1e-4), saturate(dot(normal, half)), dot(light, half)


def _diffuse(modes: list[str], out: dict[str, Value]) -> Value:
    (facing, seen, _, spread), roughness = _cosines(out), out["ROUGHNESS"]
    light = saturate(facing)
    if "diffuse_lambert_wrap" in modes:
        light = np.maximum(facing + roughness, 0) / (1 + roughness) ** 2
    elif "diffuse_toon" in modes:
        light = smoothstep(-roughness, np.maximum(roughness, 0.01), facing)
    elif "diffuse_burley" in modes:
        grazing = 2 * spread * spread * roughness - 0.5
        light = light * (1 + grazing * (1 - seen) ** 5) * (1 + grazing * (1 - light) ** 5)
    rim = np.maximum(1 - seen, 1e-4) ** np.maximum(16 * (1 - roughness), 0) * out["RIM"]
    light = (light + (1 - light) * out["BACKLIGHT"]) * (out["METALLIC"] < 1)
    light = light + np.pi * rim * mix(1, out["ALBEDO"], out["RIM_TINT"])
    if "specular_toon" in modes:  # its highlight takes the surface's colour
        mirrored, middle = dot(2 * facing * out["NORMAL"] - out["LIGHT"], out["VIEW"]), (1 - roughness) ** 2
        light = light + np.pi * middle * smoothstep(middle - roughness / 2, middle + roughness / 2, mirrored)
    return light


def _specular(program: Program, out: dict[str, Value]) -> Value:
    """GGX, with Hammon's approximation of Smith's masking and Schlick's of Fresnel."""
    modes = program.render_modes
    if "specular_toon" in modes or "specular_disabled" in modes:
        return 0
    facing, seen, aligned, spread = _cosines(out)
    facing, alpha, head_on = saturate(facing), out["ROUGHNESS"] ** 2, _head_on(out)
    if program.used & {"ANISOTROPY", "ANISOTROPY_FLOW"}:
        mirrored = _brushed(out)
    else:
        mirrored = _facets(aligned, alpha) * 0.5 / mix(2 * facing * seen, facing + seen, np.maximum(alpha, 1e-6))
    grazing = np.clip(16.5 * head_on.sum(0), out["METALLIC"], 1)
    light = facing * mirrored * mix(head_on, grazing, (1 - spread) ** 5)
    if "diffuse_toon" in modes or "ambient_light_disabled" in modes:
        return light
    # What a rough surface would lose between its facets is given back, as in Filament.
    place = np.sqrt(saturate((join(seen, out["ROUGHNESS"]) - MARGIN) / (1 - 2 * MARGIN)))
    return light * (1 + head_on * (1 / sample(_reflected_share(), (0.5 + place * (SIDE - 1)) / SIDE)[0] - 1))


def _head_on(out: dict[str, Value]) -> Value:
    return mix(0.16 * out["SPECULAR"] ** 2, out["ALBEDO"], out["METALLIC"])


def _facets(aligned: Value, alpha: Value) -> Value:
    return (alpha / np.maximum(1 - aligned**2 * (1 - alpha**2), 1e-12)) ** 2


def _brushed(out: dict[str, Value]) -> Value:
    """GGX's facets and their masking, where the surface is rougher along its flow than across it."""
    (facing, seen, aligned, _), strength = _cosines(out), out["ANISOTROPY"]
    (x, y), tangent, binormal = out["ANISOTROPY_FLOW"], normalize(out["TANGENT"]), normalize(out["BINORMAL"])
    along = np.where(strength > 0.01, normalize(x * tangent + y * binormal), out["TANGENT"])
    across = np.where(strength > 0.01, normalize(x * binormal - y * tangent), out["BINORMAL"])
    alpha, stretch = np.maximum(out["ROUGHNESS"] ** 2, 1e-6), np.sqrt(1 - 0.9 * strength)

    def length(vector: Value, scale_along: Value, scale_across: Value, up: Value) -> Value:
        return np.sqrt((dot(along, vector) * scale_along) ** 2 + (dot(across, vector) * scale_across) ** 2 + up**2)

    half, facing = normalize(out["VIEW"] + out["LIGHT"]), saturate(facing)
    facets = alpha**2 / length(half, stretch, 1 / stretch, alpha * aligned) ** 4
    rough = alpha / stretch, alpha * stretch
    return facets * 0.5 / (facing * length(out["VIEW"], *rough, seen) + seen * length(out["LIGHT"], *rough, facing))


def _clearcoat(out: dict[str, Value]) -> Value:
    """A second highlight, which no normal map disturbs, with Kelemen's masking."""
    facing, _, _, spread = _cosines(out)
    aligned = _cosines(out | {"NORMAL": normalize(out["coat normal"])})[2]
    facets = _facets(aligned, mix(0.001, 0.1, out["CLEARCOAT_ROUGHNESS"]))
    return out["CLEARCOAT"] * saturate(facing) * facets * mix(0.04, 1, (1 - spread) ** 5) / (4 * spread**2 + 4e-4)


@cache
def _reflected_share() -> Texture:
    """How much of the light GGX facets reflect in one bounce: across by the view's cosine, and down by roughness."""
    steps = (np.arange(24) + 0.5) / 24
    places = mix(MARGIN, 1 - MARGIN, np.linspace(0, 1, SIDE) ** 2)  # it changes fastest near 0
    alpha, seen, tilt, turn = np.ix_(places**2, places, steps, steps[::2] + 1 / 48)
    aligned = np.sqrt((1 - tilt) / (1 + (alpha**2 - 1) * tilt))  # facets, drawn as often as they occur
    spread = np.sqrt((1 - seen**2) * (1 - aligned**2)) * np.cos(np.pi * turn) + seen * aligned
    facing = np.maximum(2 * spread * aligned - seen, 0)
    hidden = mix(seen, 1, alpha / 2) * mix(facing, 1, alpha / 2)  # Schlick's masking
    return Texture(as_rgba((facing * spread / (aligned * hidden)).mean((2, 3))))
