"""Scenes as a game would make them, described once in Godot 4's words and written for Godot 4 or 3.

level = Node("Node2D", Node("res://lake/lake.tscn", offset_top=44), Node("CanvasModulate", color=Color(0.4, 0.4, 0.4)))
"""

import json
from dataclasses import dataclass

GODOT3_WORDS = {
    **{f"offset_{side}": f"margin_{side}" for side in ("left", "top", "right", "bottom")},
    **{f"{kind}3D": kind for kind in ("MeshInstance", "MultiMeshInstance", "Camera", "Transform", "DirectionalLight")},
    "Node3D": "Spatial",
    "Sprite2D": "Sprite",
    "PointLight2D": "Light2D",
    "blend_mode": "mode",
    "StandardMaterial3D": "SpatialMaterial",
    "PackedVector2Array": "PoolVector2Array",
}


@dataclass(frozen=True)
class Call:
    """A value such as Vector2(1, 2)."""

    name: str
    numbers: tuple


def Vector(*numbers):
    return Call(f"Vector{len(numbers)}", numbers)


def Color(*numbers):
    return Call("Color", (*numbers, 1)[:4])


def Transform(matrix):
    return Call("Transform3D", (*matrix[:3, :3].ravel().tolist(), *matrix[:3, 3].tolist()))


class Node:
    """Of a class, or an instance of a res:// scene. As a property's value, it is a resource."""

    def __init__(self, kind, *children, **properties):
        self.kind, self.children, self.properties = kind, children, properties


def Script(source):
    return Node("GDScript", **{"script/source": source})


def scene_text(root, version):
    words = GODOT3_WORDS if version == 3 else {}
    files, resources, nodes = [], [], []

    def numbered(sections, heading, body=""):
        number = json.dumps(len(sections) + 1 if version == 3 else str(len(sections) + 1))
        sections.append(f"[{heading} id={number}]\n{body}")
        return number

    def text(value):
        if isinstance(value, Node):
            properties = body(value)  # its own resources come first
            kind = words.get(value.kind, value.kind)
            return "SubResource({})".format(numbered(resources, f'sub_resource type="{kind}"', properties))
        if isinstance(value, Call):
            return f"{words.get(value.name, value.name)}({', '.join(map(str, value.numbers))})"
        if isinstance(value, str) and value.startswith("res://"):
            kind = "PackedScene" if value.endswith((".tscn", ".glb")) else "Material"
            return "ExtResource({})".format(numbered(files, f'ext_resource type="{kind}" path="{value}"'))
        return json.dumps(value)

    def body(node):
        return "".join(f"{words.get(key, key)} = {text(value)}\n" for key, value in node.properties.items())

    def add(node, name, parent):
        is_scene = node.kind.startswith("res://")
        what = f"instance={text(node.kind)}" if is_scene else f'type="{words.get(node.kind, node.kind)}"'
        place = f' parent="{parent}"' if parent else ""
        nodes.append(f'[node name="{name}"{place} {what}]\n{body(node)}')
        path = "." if not parent else name if parent == "." else f"{parent}/{name}"
        for index, child in enumerate(node.children):
            add(child, f"Node{index}", path)

    add(root, "Root", "")
    return "\n".join([f"[gd_scene format={version - 1}]\n", *files, *resources, *nodes])
