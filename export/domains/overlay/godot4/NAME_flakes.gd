@tool
extends RefCounted
# Falling snow: one mesh of flakes, which its shader moves through a box ahead of whichever camera draws it.

const Coats = preload("${name}_coats.gd")

const FLAKES := 12000
const BOX := 24.0  # metres, as in the shader
const SPEED := 0.3  # the shader gives each flake three to five times this, in metres a second

var _instance := RenderingServer.instance_create()
var _material := ShaderMaterial.new()
var _mesh: ArrayMesh
var _is_falling := false
var _drift := Vector3.ZERO


func _init(coats: Coats) -> void:
	_material.shader = preload("${name}_flakes.gdshader")
	coats.supply(_material)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


func update(amount: float, slant: Vector2, delta: float, world: World3D) -> void:
	if amount > 0.0 and not _mesh:
		_mesh = _flakes()
		_mesh.custom_aabb = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
		_mesh.surface_set_material(0, _material)
		RenderingServer.instance_set_base(_instance, _mesh.get_rid())
		RenderingServer.instance_geometry_set_cast_shadows_setting(_instance, RenderingServer.SHADOW_CASTING_SETTING_OFF)
	if _is_falling != (amount > 0.0):
		_is_falling = amount > 0.0
		RenderingServer.instance_set_scenario(_instance, world.scenario if _is_falling else RID())
	if _is_falling:
		_drift = (_drift - Vector3(slant.x, 1.0, slant.y) * SPEED * delta).posmod(BOX)
		_material.set_shader_parameter(&"drift", _drift)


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
