@tool
extends RefCounted
# One of the level's nodes that draws meshes: its coat, and its place in the shelter.
#
# Where one coat suits every surface, it is the node's overlay in the RenderingServer. Otherwise a twin draws the coats.

const Coats = preload("${name}_coats.gd")
const Shelter = preload("${name}_shelter.gd")
const Twins = preload("${name}_twins.gd")

enum { BARE = 1, OPEN = 2, BODY = 4, CHARACTER = 8, FOREIGN = 16 }

# Seconds for which a node must stand before it gives shelter, so that no bullet or lift makes the ground flicker.
const NEW_WAIT := 0.25
const MOVED_WAIT := 2.0  # four times as long each time that it starts again

var node: Node3D

var _coats: Coats
var _shelter: Shelter
var _flags := 0
var _is_shown := false
var _placed: Transform3D  # where it was last seen
var _rest: Transform3D  # where it lies in the pattern
var _is_anchored := false
var _wait := 0.0
var _waited := 0.0
var _frames_to_look := 0
var _overlay: Material  # the game's own
var _worn: Array[Material] = []
var _worn_for := []
var _twin: Node3D
var _shadow: Node3D  # its twin in the shelter
var _shadow_for := []


func _init(level_node: Node3D, coats: Coats, shelter: Shelter, is_new: bool) -> void:
	node = level_node
	_coats = coats
	_shelter = shelter
	_placed = node.global_transform
	_wait = NEW_WAIT if is_new else 0.0


static func has_meshes(one: Node) -> bool:
	var draws := one is MeshInstance3D or one is MultiMeshInstance3D or one is GridMap or one is CSGShape3D
	return draws and not one.has_meta(Twins.OURS)


static func is_body(one: Node) -> bool:
	var is_physical := one is PhysicsBody3D and (one is AnimatableBody3D or one is not StaticBody3D)
	return is_physical or one is Camera3D or one is Skeleton3D


# Whether it needs a glance in every frame.
func is_restless() -> bool:
	return _waited < _wait or _flags & BODY or node is GridMap


# Whether it has plainly changed. This is far cheaper than update().
func glance() -> bool:
	var has_stirred := _waited >= _wait and not _flags & BODY and node.global_transform != _placed
	return has_stirred or node.is_visible_in_tree() != _is_shown or node.get(&"material_overlay") != _overlay


# For a restless one, in each frame. Gives whether it needs an update().
func pass_time(seconds: float) -> bool:
	var was_waiting := _waited < _wait
	_waited += seconds
	_frames_to_look -= 1
	return _note_motion() or was_waiting != (_waited < _wait) or _frames_to_look == 0 or glance()


# Takes it to stand where it belongs.
func settle() -> void:
	if not _flags & BODY:
		_placed = node.global_transform
		_is_anchored = false
		_wait = 0.0


# Brings its coat and its shelter up to date with the node.
func update(flags: int, bare_layers: int, character_cover: float) -> void:
	var is_skinned := Twins.is_skinned(node)
	_flags = flags | BODY | CHARACTER if is_skinned else flags
	_is_shown = node.is_visible_in_tree()
	_note_motion()

	var meshes := [] if flags & FOREIGN else Twins.meshes(node)
	var recipes := Twins.materials(node, meshes).map(_coats.recipe)
	var shape := Twins.shape(node, meshes)
	var layers := 1
	var shadows := GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	var is_far_model := false
	if node is GridMap:
		_frames_to_look = 1 + (shape[-1] >> 11)  # reading its cells takes time, so a large one is read less often
	else:
		layers = node.layers
		shadows = node.cast_shadow
		is_far_model = node.visibility_range_begin > 0.0
		_overlay = node.material_overlay
	var is_drawn := recipes and shadows != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY

	var anchor_id := Coats.SKINNED if is_skinned else get_instance_id() if _is_anchored else 0
	var showing := character_cover if _flags & CHARACTER else 1.0
	var is_covered := is_drawn and not (flags & BARE or layers & bare_layers)
	var worn_for := [recipes, shape, _overlay, anchor_id, showing] if is_covered else []
	if worn_for != _worn_for:
		_worn_for = worn_for
		_wear(recipes if is_covered else [], anchor_id, showing)
	elif _worn and not _twin and not Engine.is_editor_hint():  # a game may flash an overlay between two looks
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), _worn[0].get_rid())
	if _twin:
		Twins.follow(_twin, node)

	var stands := is_drawn and _is_shown and _waited >= _wait and not (_flags & (OPEN | BODY) or is_far_model)
	var shadow_for := [recipes, shape, _placed, shadows] if stands else []
	if shadow_for != _shadow_for:
		_shadow_for = shadow_for
		_cast(recipes if stands else [], shadows != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)


# Keeps the pattern on a node that moves.
func follow() -> void:
	if _is_anchored and _worn and not Twins.is_skinned(node):
		_coats.anchor(_worn, _rest * _rigid(node.get_global_transform_interpolated()).inverse())
	if _twin and _flags & CHARACTER:
		Twins.follow(_twin, node)


func release() -> void:
	_wear([], 0, 0.0)
	_cast([], false)
	node = null


# Whether it has just started to move.
func _note_motion() -> bool:
	var now := node.global_transform
	if now == _placed:
		return false
	var has_started := not _is_anchored or _waited >= _wait
	if not Engine.is_editor_hint():  # where it is only being put in its place
		_rest = _rest if _is_anchored else _rigid(_placed)
		_wait = maxf(4.0 * _wait, MOVED_WAIT) if has_started else _wait
		_waited = 0.0
		_is_anchored = true
	_placed = now
	return has_started


static func _rigid(pose: Transform3D) -> Transform3D:
	return pose.orthonormalized() if pose.basis.determinant() != 0.0 else Transform3D(Basis(), pose.origin)


func _wear(recipes: Array, anchor_id: int, showing: float) -> void:
	if _twin:
		Twins.discard(_twin)
		_twin = null
	elif _worn:
		var own: Material = node.material_overlay
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), own.get_rid() if own else RID())
	_worn = []
	var is_uniform := recipes and node is not GridMap and recipes.count(recipes[0]) == recipes.size()
	if is_uniform and recipes[0].shader:
		_worn.append(_coats.coat(recipes[0], _overlay, anchor_id, showing))
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), _worn[0].get_rid())
	elif recipes and not is_uniform:
		_worn.assign(recipes.map(_coats.coat.bind(null, anchor_id, showing)))
		_twin = Twins.make(node, _worn, _coats.meshes)
		node.add_child(_twin, false, Node.INTERNAL_MODE_BACK)
	if _is_anchored:
		follow()


func _cast(recipes: Array, casts_shadows: bool) -> void:
	if _shadow:
		_shelter.take_out(_shadow)
		_shadow = null
	var heights: Array[Material] = []
	for recipe: Coats.Recipe in recipes:
		heights.append(_coats.height_coat(recipe, casts_shadows))
	if heights.count(_coats.nothing) < heights.size():
		_shadow = Twins.make(node, heights, _coats.meshes)
		_shadow.transform = _placed
		_shelter.put_in(_shadow, _placed * Twins.bounds(node))
