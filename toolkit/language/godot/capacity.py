"""How many samplers, uniforms and varyings a GPU holds. The least that any must hold is a warning's limit."""

from collections.abc import Iterator

from toolkit.language import tree
from toolkit.language.constants import fold
from toolkit.language.godot.compiled import SCREEN_HINTS, Fault, Routine
from toolkit.language.tree import Program, Variable
from toolkit.language.types import UINT, Array, Numeric, Opaque, Type, element_of

LEAST_UNITS, DESKTOP_UNITS = 16, 32  # for textures, in OpenGL
LEAST_BYTES, DESKTOP_BYTES = 16384, 65536  # in a uniform buffer
# What Compatibility's own varyings leave of a desktop's 32 vectors, at the most.
VARYING_VECTORS = {"canvas_item": 27, "spatial": 30}


def uniform_faults(program: Program, opengl: bool) -> Iterator[Fault]:
    """Every declared uniform takes its room, by the std140 rules. A global one is only an index."""
    total, sizes = 0, {}
    for uniform in program.uniforms.values():
        if uniform.scope != "instance" and not isinstance(element_of(uniform.variable.type), Opaque):
            size, alignment = _layout(UINT if uniform.scope == "global" else uniform.variable.type)
            total += -total % alignment + size
            sizes[uniform.variable] = size
    if total > (LEAST_BYTES if opengl else DESKTOP_BYTES):
        limit, where = (DESKTOP_BYTES, "most GPUs") if total > DESKTOP_BYTES else (LEAST_BYTES, "some GPUs")
        cause = f"holds {limit:,} bytes of uniforms on {where}, and these take {total:,}"
        hint = "Each element of an array takes at least 16. Shorten it, pack it into vec4s, or use a texture."
        yield Fault(max(sizes, key=sizes.__getitem__).span, cause, hint, opengl and total > DESKTOP_BYTES)


def _layout(type: Type) -> tuple[int, int]:
    element = element_of(type)
    assert isinstance(element, Numeric)
    if isinstance(type, Array) or element.is_matrix:
        return 16 * (type.components // element.size), 16
    return 4 * element.size, 16 if element.size == 3 else 4 * element.size


def sampler_faults(program: Program, parts: list[Routine]) -> Iterator[Fault]:
    """Compatibility gives each declared sampler the next texture unit, and counts its own down from the last."""
    firsts, count = {}, 0
    for uniform in program.uniforms.values():
        if isinstance(element_of(uniform.variable.type), Opaque) and SCREEN_HINTS.isdisjoint(uniform.hints):
            firsts[uniform.variable] = count
            count += uniform.variable.type.components
    always, at_times = _units_kept(program)
    if count <= LEAST_UNITS - at_times:
        return
    read = _units_read(firsts, parts)
    # A sampler fails on a unit that Godot uses. Those past the last unit work for as long as few enough are read.
    room = DESKTOP_UNITS - always
    fatal = room in read if always else len(_units_read(firsts, [c for c in parts if c.stage != "vertex"])) > room
    if not fatal:
        room = LEAST_UNITS - at_times
    if beyond := [unit for unit in read if unit >= room]:
        where = "on most GPUs" if fatal else "on some GPUs"
        cause = f"has room for {room} samplers in this shader {where}, and it declares {count}"
        yield Fault(read[min(beyond)].span, cause, "Pack textures together, or use a sampler2DArray.", fatal)


def _units_kept(program: Program) -> tuple[int, int]:
    """How many units Godot keeps in every scene, and how many in one with shadows and a sky."""
    if program.shader_type == "canvas_item":
        return 8, 8
    if program.shader_type == "spatial":
        hints = program.used_hints
        always = 7 if "hint_depth_texture" in hints else 6 if "hint_screen_texture" in hints else 0
        return always, always or (0 if "unshaded" in program.render_modes else 3)
    return 0, int(program.shader_type == "particles" or "RADIANCE" in program.used)


def _units_read(firsts: dict[Variable, int], parts: list[Routine]) -> dict[int, Variable]:
    read = {}
    for code in parts:
        picked = {node.base: fold(node.index) for node in code.each(tree.Index) if isinstance(node.type, Opaque)}
        for name in code.names("uniform"):
            if name.variable in firsts:
                for index in picked.get(name) or range(name.type.components):
                    read[firsts[name.variable] + int(index)] = name.variable
    return read


def varying_faults(program: Program, interpolated: set[Variable]) -> Iterator[Fault]:
    """Drivers differ in how tightly they pack varyings, so this counts them as the tightest would."""
    components = 0
    for varying in program.varyings.values():
        components += varying.type.components * (varying in interpolated)
        if components > 4 * (limit := VARYING_VECTORS[program.shader_type]):
            cause = f"has room for {limit} vec4s of varyings on most GPUs"
            yield Fault(varying.span, cause, "Work some of them out in fragment().", fatal=False)
            return
