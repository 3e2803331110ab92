@tool
extends MeshInstance3D
# Falling snow: one mesh of flakes, which its shader moves through a box ahead of whichever camera draws it.

const Coats = preload("${name}_coats.gd")

const FLAKES := 12000
const BOX := 24.0  # metres, as in the shader
const SPEED := 0.3  # the shader gives each flake three to five times this, in metres a second

var _drift := Vector3.ZERO


func _init(coats: Coats) -> void:
	material_override = ShaderMaterial.new()
	material_override.shader = preload("${name}_flakes.gdshader")
	coats.supply(material_override)
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DISABLED
	custom_aabb = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
	ignore_occlusion_culling = true
	top_level = true


func update(amount: float, slant: Vector2, delta: float) -> void:
	visible = amount > 0.0
	if visible:
		mesh = mesh if mesh else _flakes()
		_drift = (_drift - Vector3(slant.x, 1.0, slant.y) * SPEED * delta).posmod(BOX)
		material_override.set_shader_parameter(&"drift", _drift)


# The three corners of a flake share a random point in the unit cube.
static func _flakes() -> ArrayMesh:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var points := PackedVector3Array()
	var corners := PackedVector2Array()
	for flake in FLAKES:
		var point := Vector3(random.randf(), random.randf(), random.randf())
		points.append_array([point, point, point])
		corners.append_array([Vector2(0.0, 2.0), Vector2(1.74, -1.0), Vector2(-1.74, -1.0)])
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_TEX_UV] = corners
	var made := ArrayMesh.new()
	made.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return made
