@tool
extends RefCounted
# Reads the four kinds of node that draw meshes, and makes twins of them that have other materials.

const OURS := &"_shaderkit"
const GRID := [&"cell_size", &"cell_octant_size", &"cell_center_x", &"cell_center_y", &"cell_center_z", &"cell_scale"]
const SIGHT := [
	&"layers", &"lod_bias", &"transparency", &"custom_aabb", &"extra_cull_margin", &"visibility_range_begin",
	&"visibility_range_begin_margin", &"visibility_range_end", &"visibility_range_end_margin",
	&"visibility_range_fade_mode",
]

var _revisions: Dictionary[int, int] = {}
var _copies := {}  # weak references to the meshes that were copied for other materials


# Drops what it knows of meshes that are gone.
func forget() -> void:
	for key: Array in _copies.keys():
		if not _copies[key].get_ref():
			_copies.erase(key)
	for id: int in _revisions.keys():
		if not is_instance_id_valid(id):
			_revisions.erase(id)


static func meshes(node: Node3D) -> Array:
	var found := []
	if node is MeshInstance3D:
		found = [node.mesh]
	elif node is MultiMeshInstance3D:
		found = [node.multimesh.mesh] if node.multimesh else []
	elif node is CSGShape3D:
		found = node.get_meshes().slice(1) if node.is_root_shape() else []
	elif node.mesh_library:
		found = Array(node.mesh_library.get_item_list()).map(node.mesh_library.get_item_mesh)
	return found if not found.has(null) else found.filter(func(mesh: Mesh) -> bool: return mesh != null)


# A number that changes whenever the mesh does.
func revision(mesh: Mesh) -> int:
	var id := mesh.get_instance_id()
	if not _revisions.has(id):
		_revisions[id] = 0
		mesh.changed.connect(_on_mesh_changed.bind(id))
	return _revisions[id]


func _on_mesh_changed(id: int) -> void:
	_revisions[id] += 1


# The material of each surface of each of its meshes.
static func materials(node: Node3D, its_meshes: Array) -> Array:
	var found := []
	var override: Material = node.get(&"material_override")
	for mesh: Mesh in its_meshes:
		for surface in mesh.get_surface_count():
			var own: Material = node.get_surface_override_material(surface) if node is MeshInstance3D else null
			found.append(override if override else own if own else mesh.surface_get_material(surface))
	return found


# Something that changes when its geometry does, but for a GridMap's cells.
static func shape(node: Node3D) -> Array:
	if node is GridMap:
		return GRID.map(node.get)
	if node is MultiMeshInstance3D and node.multimesh:
		var many: MultiMesh = node.multimesh
		return [many, many.instance_count, many.visible_instance_count, many.get_aabb()]
	return [node.get_aabb()]


static func instances(node: MultiMeshInstance3D) -> PackedFloat32Array:
	if node.multimesh.instance_count and node.multimesh.transform_format == MultiMesh.TRANSFORM_3D:
		node.multimesh.get_instance_transform(0)  # has the server keep a copy, so that it need not ask the GPU again
	return node.multimesh.buffer


static func bounds(node: Node3D) -> AABB:
	if node is GridMap:
		return cell_bounds(node, node.get_used_cells())
	return node.custom_aabb.merge(node.get_aabb()) if node.custom_aabb.has_surface() else node.get_aabb()


# With room for any item, turned in any way.
static func cell_bounds(node: GridMap, cells: Array) -> AABB:
	var reach := 0.0
	for item in node.mesh_library.get_item_list():
		var mesh := node.mesh_library.get_item_mesh(item)
		var box := node.mesh_library.get_item_mesh_transform(item) * mesh.get_aabb() if mesh else AABB()
		var corner := box.position.abs().max(box.end.abs())
		reach = maxf(reach, corner[corner.max_axis_index()])
	var whole := AABB(node.map_to_local(cells[0]) if cells else Vector3.ZERO, Vector3.ZERO)
	for cell: Vector3i in cells:
		whole = whole.expand(node.map_to_local(cell))
	return whole.grow(reach * absf(node.cell_scale))


# How many cells two versions of a GridMap's data share at their start, or with a `side` of -1 at their end.
static func cells_in_common(old: PackedInt32Array, new: PackedInt32Array, most: int, side: int) -> int:
	var least := 0
	while least < most:
		var count := (least + most + 1) >> 1
		if old.slice(0, 3 * count) == new.slice(0, 3 * count) if side > 0 else old.slice(-3 * count) == new.slice(-3 * count):
			least = count
		else:
			most = count - 1
	return least


static func is_skinned(node: Node3D) -> bool:
	return node is MeshInstance3D and (node is SoftBody3D or node.get_skin_reference() != null)


# `paints` has a material for each of the node's own.
func make(node: Node3D, paints: Array[Material]) -> Node3D:
	var twin: Node3D
	if node is GridMap:
		twin = _grid(node, paints)
	elif node is MultiMeshInstance3D:
		twin = MultiMeshInstance3D.new()
		if paints.count(paints[0]) == paints.size():
			twin.multimesh = node.multimesh
			twin.material_override = paints[0]
		else:
			twin.multimesh = _many(node.multimesh, _repainted(node.multimesh.mesh, paints))
	else:
		twin = MeshInstance3D.new()
		twin.mesh = meshes(node)[0]
		for surface in paints.size():
			twin.set_surface_override_material(surface, paints[surface])
		if is_skinned(node) and node.has_node(node.skeleton):
			twin.skin = node.skin
			twin.skeleton = NodePath("../" + str(node.get_path_to(node.get_node(node.skeleton))))
	if twin is GeometryInstance3D:
		twin.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		twin.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
		twin.custom_aabb = node.custom_aabb
	twin.set_meta(OURS, true)
	return twin


# Copies what a child does not take from its parent.
static func follow(twin: Node3D, node: Node3D) -> void:
	for property: StringName in SIGHT if node is GeometryInstance3D else []:
		if twin.get(property) != node.get(property):
			twin.set(property, node.get(property))
	for index: int in node.get_blend_shape_count() if node is MeshInstance3D else 0:
		twin.set_blend_shape_value(index, node.get_blend_shape_value(index))


# Its parent may be leaving the tree, and cannot then give up a child.
static func discard(twin: Node3D) -> void:
	twin.hide()
	twin.queue_free()


func _grid(node: GridMap, paints: Array[Material]) -> GridMap:
	var library := MeshLibrary.new()
	var next := 0
	for item in node.mesh_library.get_item_list():
		var mesh := node.mesh_library.get_item_mesh(item)
		if mesh:
			library.create_item(item)
			library.set_item_mesh(item, _repainted(mesh, paints.slice(next, next + mesh.get_surface_count())))
			library.set_item_mesh_transform(item, node.mesh_library.get_item_mesh_transform(item))
			next += mesh.get_surface_count()
	var twin := GridMap.new()
	twin.collision_layer = 0
	twin.mesh_library = library
	for property: StringName in GRID + [&"data"]:
		twin.set(property, node.get(property))
	return twin


static func _many(original: MultiMesh, mesh: Mesh) -> MultiMesh:
	var copy := MultiMesh.new()
	copy.mesh = mesh
	for property in [&"transform_format", &"use_colors", &"use_custom_data", &"custom_aabb", &"instance_count"]:
		copy.set(property, original.get(property))
	copy.visible_instance_count = original.visible_instance_count
	if original.buffer:
		copy.buffer = original.buffer
	return copy


func _repainted(mesh: Mesh, paints: Array) -> Mesh:
	var key := [mesh.get_instance_id(), revision(mesh)] + paints.map(func(one: Material) -> int: return one.get_instance_id())
	var copy: Mesh = _copies[key].get_ref() if _copies.has(key) else null
	if not copy:
		copy = mesh.duplicate()
		for surface in paints.size():
			copy.surface_set_material(surface, paints[surface])
		_copies[key] = weakref(copy)
	return copy
