@tool
extends RefCounted
# One of the level's nodes that draws meshes: its coat, and its place in the shelter.
#
# Where one coat suits every surface, it is the node's overlay in the RenderingServer. Otherwise a twin draws the coats.

const Coats = preload("${name}_coats.gd")
const Shelter = preload("${name}_shelter.gd")
const Twins = preload("${name}_twins.gd")

enum { BARE = 1, BODY = 2, CHARACTER = 4, FOREIGN = 8 }

const OURS := Twins.OURS
const SETTLING := 15  # frames that a new node must stand for, so that no bullet or cursor makes the shelter flicker

var node: Node3D

var _coats: Coats
var _shelter: Shelter
var _flags := 0
var _placed: Transform3D  # where it was last seen
var _rest: Transform3D  # where it lies in the pattern
var _has_moved := false
var _is_anchored := false
var _settles_at := 0
var _due_at := 0
var _overlay: Material  # the game's own
var _worn: Array[Material] = []
var _worn_for := []
var _twin: Node3D
var _shadow: Node3D  # its twin in the shelter
var _shadow_for := []


func _init(level_node: Node3D, coats: Coats, shelter: Shelter, settled: bool) -> void:
	node = level_node
	_coats = coats
	_shelter = shelter
	_placed = node.global_transform
	_rest = _placed
	_settles_at = 0 if settled else Engine.get_process_frames() + SETTLING


static func has_meshes(one: Node) -> bool:
	var draws := one is MeshInstance3D or one is MultiMeshInstance3D or one is GridMap or one is CSGShape3D
	return draws and not one.has_meta(OURS)


static func is_body(one: Node) -> bool:
	var is_physical := one is PhysicsBody3D and (one is AnimatableBody3D or one is not StaticBody3D)
	return is_physical or one is Camera3D or one is Skeleton3D


func is_restless() -> bool:
	return _has_moved or _flags & BODY or node is GridMap or _settles_at > 0


func is_due() -> bool:
	return _due_at > 0 and Engine.get_process_frames() >= _due_at or node is not GridMap and node.material_overlay != _overlay


func settle() -> void:
	_placed = node.global_transform
	_has_moved = false
	_settles_at = 0


# Brings its coat and its shelter up to date with the node.
func update(flags: int, bare_layers: int, character_cover: float) -> void:
	var frame := Engine.get_process_frames()
	var is_skinned := Twins.is_skinned(node)
	_flags = flags | (BODY | CHARACTER if is_skinned else 0)
	_settles_at = 0 if frame >= _settles_at else _settles_at
	_note_motion()

	var bases := [] if flags & FOREIGN else Twins.materials(node)
	var shape := Twins.shape(node)
	var layers: int = 1 if node is GridMap else node.layers
	var shadows: int = GeometryInstance3D.SHADOW_CASTING_SETTING_ON if node is GridMap else node.cast_shadow
	var is_drawn := shadows != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	var is_bare := flags & BARE or layers & bare_layers or not is_drawn
	_overlay = null if node is GridMap else node.material_overlay
	# Reading a GridMap's cells takes time, so a large one is read less often.
	_due_at = frame + 1 + shape[-1] / 2000 if node is GridMap else _settles_at

	var recipes := bases.map(_coats.recipe)
	var anchor_id := Coats.SKINNED if is_skinned else get_instance_id() if _is_anchored else 0
	var share := character_cover if _flags & CHARACTER else 1.0
	var worn_for := [] if is_bare else [recipes, shape, _overlay, anchor_id, share]
	if worn_for != _worn_for:
		_worn_for = worn_for
		_wear([] if is_bare else recipes, anchor_id, share)
	elif _worn and not _twin:  # the game may have set its own overlay and taken it off again
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), _worn[0].get_rid())
	if _twin:
		Twins.follow(_twin, node)

	var stands := is_drawn and not (_has_moved or _flags & BODY or _settles_at) and node.is_visible_in_tree()
	var is_far_model: bool = node is not GridMap and node.visibility_range_begin > 0.0
	var shadow_for := [recipes, shape, _placed, shadows] if stands and bases and not is_far_model else []
	if shadow_for != _shadow_for:
		_shadow_for = shadow_for
		_cast(recipes if shadow_for else [], shadows)


# Keeps the pattern on a node that moves.
func follow() -> void:
	if _note_motion():
		_due_at = 1
	if _is_anchored and _worn:
		var now := node.get_global_transform_interpolated()
		if now.basis.determinant() != 0.0 and not Twins.is_skinned(node):
			_coats.anchor(_worn, _rest * now.orthonormalized().affine_inverse())


func release() -> void:
	_wear([], 0, 0.0)
	_cast([], 0)
	node = null


# Whether it has just started to move.
func _note_motion() -> bool:
	var now := node.global_transform
	if _has_moved or now.is_equal_approx(_placed):
		return false
	if Engine.is_editor_hint() or _settles_at and not _flags & BODY and _placed == Transform3D():  # it is being placed
		_placed = now
		_rest = now
		return true
	if not _is_anchored:
		_rest = _rest.orthonormalized() if _rest.basis.determinant() != 0.0 else Transform3D(Basis(), _rest.origin)
	_has_moved = true
	_is_anchored = true
	return true


func _wear(recipes: Array, anchor_id: int, share: float) -> void:
	if _twin:
		Twins.discard(_twin)
		_twin = null
	elif _worn:
		var own: Material = node.material_overlay
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), own.get_rid() if own else RID())
	_worn = []
	if not recipes.any(func(recipe: Coats.Recipe) -> bool: return recipe.shader != null):
		return
	if node is not GridMap and recipes.count(recipes[0]) == recipes.size():
		_worn.append(_coats.coat(recipes[0], _overlay, anchor_id, share))
		RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), _worn[0].get_rid())
	else:
		_worn.assign(recipes.map(_coats.coat.bind(null, anchor_id, share)))
		_twin = Twins.make(node, _worn, _coats.meshes)
		node.add_child(_twin, false, Node.INTERNAL_MODE_BACK)
	if _is_anchored:
		follow()


func _cast(recipes: Array, shadows: int) -> void:
	if _shadow:
		_shelter.take_out(_shadow)
		_shadow = null
	var heights: Array[Material] = []
	heights.assign(recipes.map(_coats.height_coat.bind(shadows != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)))
	if heights.count(_coats.nothing) < heights.size():
		_shadow = Twins.make(node, heights, _coats.meshes)
		_shadow.transform = _placed
		_shelter.put_in(_shadow, _placed * Twins.bounds(node))
