"""Each kind of fault that `check` finds in a project, with the edit that mends it.

A case is a folder whose main file Godot loads. In its text, @ stands for the folder's res:// path, and UID for a uid
of its own. The line with FAULT in it is where `check` must point.
"""

from dataclasses import dataclass, field

import numpy as np

from toolkit.files.png import encode_png

GLOBALS = """[shader_globals]
wind={
"type": "vec2",
"value": Vector2(1, 0)
}
sky={
"value": Color(1, 0, 0, 1),
"type": "color"
}
"""
SHADER = """shader_type canvas_item;
uniform sampler2D map;
uniform float speed = 1.0;
void fragment() { COLOR = texture(map, UV * speed); }
"""
IMPORT = '[remap]\nimporter="texture"\ntype="CompressedTexture2D"\nuid="UID"\n[params]\n'
TUNED = "0.125"
USES = 'shader = ExtResource("1")\n'
MAP = 'shader_parameter/map = ExtResource("2")\n'
FILES = {"a.gdshader": SHADER, "map.png": encode_png(np.zeros((4, 4, 3), np.uint8))}


@dataclass(frozen=True)
class Fault:
    code: str
    words: str  # of the message
    files: dict  # the first is the main one
    mend: tuple[str, str]
    more: dict = field(default_factory=lambda: FILES)


def external(type, path, id, uid=""):
    return f'[ext_resource type="{type}" {uid and f"uid={chr(34)}{uid}{chr(34)} "}path="{path}" id="{id}"]'


def material(*parts, body=USES, type="ShaderMaterial"):
    return "\n".join([f'[gd_resource type="{type}" format=3]', *parts, "[resource]", body])


def embedded(code):
    return f'[sub_resource type="Shader" id="s"]\ncode = "{code}"\n'


def scene(*parts, body='shader = SubResource("s")\n', used='SubResource("m")'):
    inner = f'[sub_resource type="ShaderMaterial" id="m"]\n{body}' if body else ""
    return "\n".join(["[gd_scene format=3]", *parts, inner, f'[node name="A" type="Sprite2D"]\nmaterial = {used}\n'])


OWN = external("Shader", "@/a.gdshader", 1)
TYPO = 'shader_type canvas_item;\n// a \\"quoted\\" word\nvoid fragment() {\n\tCOLOR.r = 1; // FAULT\n}\n'
MENDED = "= 1;", "= 1.0;"
HERE = " ; FAULT"

FAULTS = {
    "embedded in a scene": Fault("shader", "expected float", {"main.tscn": scene(embedded(TYPO))}, MENDED),
    "embedded in a material": Fault(
        "shader", "expected float", {"main.tres": material(embedded(TYPO), body='shader = SubResource("s")\n')}, MENDED
    ),
    "embedded with escaped line ends": Fault(
        "shader", "expected float", {"main.tscn": scene(embedded(TYPO.replace("\n", "\\n\\t\\u0020", 2)))}, MENDED
    ),
    "a shader as a resource": Fault(
        "shader",
        "expected float",
        {
            "main.tres": material(external("Shader", "@/b.tres", 1)),
            "b.tres": material(body=f'code = "{TYPO}"\n', type="Shader"),
        },
        MENDED,
    ),
    "an embedded shader's include": Fault(
        "shader",
        "cannot find the include",
        {
            "main.tscn": scene(embedded('shader_type canvas_item;\n#include \\"gone.gdshaderinc\\" // FAULT\n')),
            "here.gdshaderinc": "const float A = 1.0;\n",
        },
        ("gone", "here"),
    ),
    "a missing shader": Fault(
        "missing",
        "gone.gdshader is missing. Restore",
        {"main.tscn": scene(external("Shader", "@/gone.gdshader", 1) + HERE, body=USES)},
        ("gone", "a"),
    ),
    "a shader in another case": Fault(
        "missing",
        "a.gdshader differs only in case",
        {"main.tres": material(external("Shader", "@/A.gdshader", 1) + HERE)},
        ("A.gd", "a.gd"),
    ),
    "a shader with Godot 3's suffix": Fault(
        "missing",
        "Rename it to .gdshader",
        {"main.tres": material(external("Shader", "a.shader", 1) + HERE), "a.shader": SHADER},
        ("a.shader", "a.gdshader"),
    ),
    "a moved shader without its uid": Fault(
        "missing",
        "no file has its uid://",
        {"main.tres": material(external("Shader", "@/old/a.gdshader", 1, "uid://other") + HERE)},
        ("uid://other", "UID"),
        FILES | {"a.gdshader.uid": "UID\n"},
    ),
    "a missing texture": Fault(
        "missing",
        "the texture ../gone.png is missing",
        {"main.tres": material(OWN, external("Texture2D", "../gone.png", 2) + HERE, body=USES + MAP)},
        ("../gone", "map"),
    ),
    "a moved texture without its uid": Fault(
        "missing",
        "Was it moved to res://",
        {"main.tres": material(OWN, external("Texture2D", "@/old/map.png", 2, "uid://other") + HERE, body=USES + MAP)},
        ("uid://other", "UID"),
        FILES | {"map.png.import": IMPORT},
    ),
    "a texture that is not imported": Fault(
        "missing",
        "ignored folder",
        {"main.tres": material(OWN, external("Texture2D", "raw/map.png", 2) + HERE, body=USES + MAP)},
        ("raw/", ""),
        FILES | {"raw/map.png": FILES["map.png"], "raw/.gdignore": ""},
    ),
    "the image within a texture": Fault(
        "missing",
        "gone.png is missing",
        {
            "main.tres": material(OWN, external("Texture2D", "part.tres", 2), body=USES + MAP),
            "part.tres": material(
                external("Texture2D", "gone.png", 1) + HERE, body='atlas = ExtResource("1")\n', type="AtlasTexture"
            ),
        },
        ("gone", "map"),
    ),
    "a standard material's texture": Fault(
        "missing",
        "gone.png is missing",
        {
            "main.tres": material(
                external("Texture2D", "gone.png", 1) + HERE,
                body='albedo_texture = ExtResource("1")\n',
                type="StandardMaterial3D",
            )
        },
        ("gone", "map"),
    ),
    "a missing material": Fault(
        "missing",
        "the material gone.tres is missing",
        {
            "main.tscn": scene(external("Material", "gone.tres", 1) + HERE, body="", used='ExtResource("1")'),
            "here.tres": material(OWN),
        },
        ("gone", "here"),
    ),
    "an emptied material": Fault(
        "missing",
        "none.tres is an empty file",
        {
            "main.tscn": scene(external("Material", "none.tres", 1) + HERE, body="", used='ExtResource("1")'),
            "here.tres": material(OWN),
            "none.tres": "",
        },
        ("none", "here"),
    ),
    "a heading lost in a merge": Fault(
        "missing",
        'nothing above this line declares ExtResource("7")',
        {"main.tres": material(OWN, body=f'shader = ExtResource("7"){HERE}\n')},
        ('"7"', '"1"'),
    ),
    "a node's material lost in a merge": Fault(
        "missing",
        'declares SubResource("lost")',
        {"main.tscn": scene(OWN, body=USES, used=f'SubResource("lost"){HERE}')},
        ("lost", "m"),
    ),
    "a resource below its use": Fault(
        "missing",
        "Move its heading up",
        {
            "main.tscn": scene(
                embedded(SHADER), body=f'shader = SubResource("t"){HERE}\n' + embedded(SHADER).replace('"s"', '"t"')
            )
        },
        ('("t")', '("s")'),
    ),
    "a heading with no path": Fault(
        "resource", "has no path", {"main.tres": material(OWN.replace("path", "uid") + HERE)}, (" uid=", " path=")
    ),
    "a colour with no alpha": Fault(
        "resource",
        "a Color needs 4 numbers",
        {"main.tres": material(body=f"albedo_color = Color(1, 0, 0){HERE}\n", type="StandardMaterial3D")},
        ("0)", "0, 1)"),
    ),
    "a number with no zero": Fault(
        "resource",
        "Write 0.5",
        {"main.tres": material(OWN, body=f"{USES}shader_parameter/speed = .5{HERE}\n")},
        (" .5", " 0.5"),
    ),
    "a merge conflict among the nodes": Fault(
        "resource",
        "merge conflict",
        {"main.tscn": scene(OWN, body=USES) + "<<<<<<< FAULT\n=======\n>>>>>>> theirs\n"},
        ("<<<<<<< FAULT\n=======\n>>>>>>> theirs\n", ""),
    ),
    "a merge conflict": Fault(
        "resource",
        "merge conflict",
        {"main.tres": material(OWN, body=f"<<<<<<< FAULT\n{USES}=======\n>>>>>>> theirs\n")},
        (f"<<<<<<< FAULT\n{USES}=======\n>>>>>>> theirs\n", USES),
    ),
    "a byte-order mark": Fault(
        "resource",
        "byte-order mark",
        {"main.tres": "\ufeff" + material(OWN).replace("\n", HERE + "\n", 1)},
        ("\ufeff", ""),
    ),
    "a value for a renamed uniform": Fault(
        "value",
        "Did you mean 'speed'?",
        {"main.tscn": scene(OWN, body=f"{USES}shader_parameter/sped = {TUNED}{HERE}\n")},
        ("sped", "speed"),
    ),
    "a value for an instance uniform": Fault(
        "value",
        "Set it on the node",
        {
            "main.tres": material(OWN, body=f"{USES}shader_parameter/speed = {TUNED}{HERE}\n"),
            "a.gdshader": SHADER.replace("uniform float", "instance uniform float"),
        },
        ("instance ", ""),
    ),
    "a global that the project lacks": Fault(
        "global",
        "no global uniform 'wnid'. Did you mean 'wind'?",
        {"main.gdshader": SHADER + "global uniform vec2 wnid; // FAULT\n"},
        ("wnid", "wind"),
    ),
    "a global of another type": Fault(
        "global",
        "'sky' as color, not vec3",
        {"main.tscn": scene(embedded(SHADER + "global uniform vec3 sky; // FAULT\n"))},
        ("vec3 sky", "vec4 sky"),
    ),
    "an include that nothing includes": Fault(
        "shader", "expected float", {"main.gdshaderinc": TYPO.partition("\n")[2]}, MENDED
    ),
    "an include with a brace missing": Fault(
        "shader", "expected '}'", {"main.gdshaderinc": "float f() {\n\treturn 1.0; // FAULT\n"}, (" //", " } //")
    ),
}


def write_case(project, name, mended, line_end="\n"):
    """Gives the main file, and the file and line of the fault."""
    fault, number = FAULTS[name], 2 * list(FAULTS).index(name) + mended
    folder, place = project / f"case{number}", None
    uid = f"uid://b{number:02}".translate(str.maketrans("0123456789", "abcdefghij"))
    for file, content in (fault.more | fault.files).items():
        if isinstance(content, str):
            if "FAULT" in content:
                place = folder / file, content[: content.index("FAULT")].count("\n") + 1
            text = content.replace(*fault.mend) if mended else content
            content = text.replace("@", f"res://{folder.name}").replace("UID", uid).replace("\n", line_end).encode()
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder / next(iter(fault.files)), place
