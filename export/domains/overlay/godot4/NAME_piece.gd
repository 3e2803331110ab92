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
const READ := 2000  # cells or instances a frame. A node that has more is read less often

var node: Node3D

var _coats: Coats
var _twins: Twins
var _shelter: Shelter
var _flags := 0
var _is_shown := false
var _placed: Transform3D  # where it was last seen
var _rest: Transform3D  # where it lies in the pattern
var _is_anchored := false
var _wait := 0.0
var _waited := 0.0
var _frames_to_look := -1  # for a node that does not tell of its changes, and whose twin must follow them
var _mesh: Mesh
var _revision := 0
var _cells := PackedInt32Array()  # a GridMap's data, and then the place of each cell
var _places := []
var _overlay: Material  # the game's own
var _worn: Array[Material] = []
var _worn_for := []
var _twin: Node3D
var _shadow: Node3D  # its twin in the shelter
var _shadow_for := []


func _init(level_node: Node3D, coats: Coats, twins: Twins, shelter: Shelter, is_new: bool) -> void:
	node = level_node
	_coats = coats
	_twins = twins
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
	return _waited < _wait or _flags & BODY or _frames_to_look >= 0


# Whether it has plainly changed. This is far cheaper than update().
func glance() -> bool:
	var has_stirred := _waited >= _wait and not _flags & BODY and node.global_transform != _placed
	if has_stirred or _mesh and _twins.revision(_mesh) != _revision:
		return true
	return node.is_visible_in_tree() != _is_shown or node.get(&"material_overlay") != _overlay


# For a restless one, in each frame. Gives whether it needs an update().
func pass_time(seconds: float) -> bool:
	var was_waiting := _waited < _wait
	_waited += seconds
	var is_due := false
	if _frames_to_look >= 0:
		_frames_to_look -= 1
		is_due = _frames_to_look <= 0 and (node is not GridMap or _follow_cells())
	return _note_motion() or is_due or was_waiting != (_waited < _wait) or glance()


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

	var meshes := Twins.meshes(node)
	var recipes := Twins.materials(node, meshes).map(_coats.recipe)
	var shape := [meshes, meshes.map(_twins.revision), Twins.shape(node)]
	_mesh = meshes[0] if meshes else null
	_revision = shape[1][0] if meshes else 0
	_frames_to_look = -1
	if node is MultiMeshInstance3D and recipes and recipes.count(recipes[0]) < recipes.size():
		shape.append(Twins.instances(node))
		_frames_to_look = 1 + node.multimesh.instance_count / READ
	var layers := 1
	var shadows := GeometryInstance3D.SHADOW_CASTING_SETTING_ON
	var is_far_model := false
	if node is GridMap:
		_follow_cells()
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
	elif not _twin:  # a game may flash an overlay between two looks
		put_on()
	if _twin:
		Twins.follow(_twin, node)

	var stands := is_drawn and _is_shown and _waited >= _wait and not (_flags & (OPEN | BODY) or is_far_model)
	var shadow_for := [recipes, shape, _placed, shadows] if stands else []
	if shadow_for != _shadow_for:
		_shadow_for = shadow_for
		_cast(recipes if stands else [], shadows != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)

	for recipe: Coats.Recipe in recipes:
		if recipe.includer and not flags & FOREIGN:
			_coats.supply(recipe.includer)
		for key in recipe.instance_uniforms:
			for twin: Node3D in [_twin, _shadow]:
				if twin is GeometryInstance3D:
					twin.set_instance_shader_parameter(key, node.get_instance_shader_parameter(key))


# Shows its coat if there is snow, and hides it if not.
func put_on() -> void:
	if _twin:
		_twin.visible = _coats.is_on
	elif _worn:
		_set_overlay(_worn[0] if _coats.is_on else node.material_overlay)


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
		_set_overlay(node.material_overlay)
	_worn = []
	var is_uniform := recipes and node is not GridMap and recipes.count(recipes[0]) == recipes.size()
	if is_uniform and recipes[0].shader:
		_worn.append(_coats.coat(recipes[0], _overlay, anchor_id, showing))
	elif recipes and not is_uniform:
		_worn.assign(recipes.map(_coats.coat.bind(null, anchor_id, showing)))
		_twin = _twins.make(node, _worn)
		node.add_child(_twin, false, Node.INTERNAL_MODE_BACK)
	put_on()
	if _is_anchored:
		follow()


func _set_overlay(material: Material) -> void:
	RenderingServer.instance_geometry_set_material_overlay(node.get_instance(), material.get_rid() if material else RID())


# Makes a GridMap's edits in its twins too. Gives whether there were any.
func _follow_cells() -> bool:
	var cells: PackedInt32Array = node.get(&"data").cells
	_frames_to_look = 1 + _places.size() / READ
	if cells == _cells:
		return false
	var places: Array = node.get_used_cells()
	var both := mini(places.size(), _places.size())
	var start := Twins.cells_in_common(_cells, cells, both, 1)
	var end := Twins.cells_in_common(_cells, cells, both - start, -1)
	var edited := _places.slice(start, _places.size() - end) + places.slice(start, places.size() - end)
	for twin: GridMap in [_twin, _shadow]:
		for place: Vector3i in edited if twin else []:
			twin.set_cell_item(place, node.get_cell_item(place), maxi(node.get_cell_item_orientation(place), 0))
	if _shadow and node.mesh_library:
		_shelter.grow(_shadow, _placed * Twins.cell_bounds(node, edited))
	_cells = cells
	_places = places
	return true


func _cast(recipes: Array, casts_shadows: bool) -> void:
	if _shadow:
		_shelter.take_out(_shadow)
		_shadow = null
	var heights: Array[Material] = []
	for recipe: Coats.Recipe in recipes:
		heights.append(_coats.height_coat(recipe, casts_shadows))
	if heights.count(_coats.nothing) < heights.size():
		_shadow = _twins.make(node, heights)
		_shadow.transform = _placed
		_shelter.put_in(_shadow, _placed * Twins.bounds(node))
