@tool
extends SubViewport
# Footprints, drawn as a map from above around the walker that is nearest to the camera.

const Shelter = preload("${name}_shelter.gd")

const TEXELS := 1024
const TEXELS_TO_A_FOOT := 10.0
const MOST_PRINTS := 1000
const REDRAW := 0.1  # seconds, while prints only fade


class Walker:
	var sole: float  # the height of its lowest point, from its origin
	var foot: float  # its length
	var last: Vector3  # where it last trod
	var side := 1.0


class Footprint:
	var pose: Transform2D
	var depth := 1.0


var _canvas := Node2D.new()
var _stamp := GradientTexture2D.new()
var _walkers: Dictionary[int, Walker] = {}
var _prints: Array[Footprint] = []
var _area := Vector4.ZERO
var _pause := 0.0


func _init() -> void:
	disable_3d = true
	size = Vector2i(2, 2)
	render_target_update_mode = UPDATE_DISABLED
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_stamp.fill = GradientTexture2D.FILL_RADIAL
	_stamp.fill_from = Vector2(0.5, 0.5)
	_stamp.fill_to = Vector2(1.0, 0.5)
	_stamp.gradient = Gradient.new()
	_stamp.gradient.colors = [Color.WHITE, Color(Color.WHITE, 0.0)]
	_stamp.gradient.offsets = [0.5, 1.0]
	_canvas.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	_canvas.draw.connect(_draw_prints)
	add_child(_canvas)


# Gives the uniforms that read the map.
func update(nodes: Array[Node], shelter: Shelter, eye: Vector3, delta: float, refill_time: float) -> Dictionary:
	for one in _prints:
		one.depth -= delta / refill_time
	while _prints and (_prints[0].depth <= 0.0 or _prints.size() > MOST_PRINTS):
		_prints.pop_front()
	_pause -= delta

	var known := _walkers
	var nearest: Node3D
	_walkers = {}
	for node: Node3D in nodes:
		var id := node.get_instance_id()
		_walkers[id] = known[id] if known.has(id) else _measured(node)
		_walk(node, _walkers[id], shelter)
		if not nearest or eye.distance_to(node.global_position) < eye.distance_to(nearest.global_position):
			nearest = node

	if _prints and _pause <= 0.0:
		if nearest:
			var texel := _walkers[nearest.get_instance_id()].foot / TEXELS_TO_A_FOOT
			var corner := (nearest.global_position / texel).floor() * texel - Vector3.ONE * texel * TEXELS / 2.0
			_area = Vector4(corner.x, corner.z, texel * TEXELS, 1.0 / TEXELS)
		size = Vector2i(TEXELS, TEXELS)
		render_target_update_mode = UPDATE_ONCE
		_canvas.queue_redraw()
		_pause = REDRAW
	return {trail_map = get_texture(), trail_area = _area if _prints else Vector4.ZERO}


func _walk(node: Node3D, walker: Walker, shelter: Shelter) -> void:
	var sole := node.global_position + Vector3.UP * walker.sole
	var stride := Vector2(sole.x - walker.last.x, sole.z - walker.last.z)
	if stride.length() < 1.6 * walker.foot:
		return
	# Only what stands where the snow lands leaves a print: not what jumps, nor what walks under a bridge.
	var above := sole.y - shelter.landing_height(sole)
	var is_down: bool = node.is_on_floor() if node is CharacterBody3D else above < 0.5 * walker.foot
	if is_down and above > -2.0 * walker.foot:
		var one := Footprint.new()
		var place := Vector2(sole.x, sole.z) + stride.normalized().orthogonal() * walker.side * 0.4 * walker.foot
		one.pose = Transform2D(stride.angle(), Vector2(1.3, 0.75) * walker.foot, 0.0, place)
		_prints.append(one)
		walker.last = sole
		walker.side = -walker.side
		_pause = 0.0


func _draw_prints() -> void:
	var to_map := Transform2D(0.0, -Vector2(_area.x, _area.y)).scaled(Vector2.ONE * TEXELS / maxf(_area.z, 1e-6))
	_canvas.draw_rect(Rect2(Vector2.ZERO, size), Color.BLACK)
	for one in _prints:
		_canvas.draw_set_transform_matrix(to_map * one.pose)
		_canvas.draw_texture_rect(_stamp, Rect2(-0.5, -0.5, 1.0, 1.0), false, Color(Color.WHITE, minf(1.5 * one.depth, 1.0)))


# By its own collision shapes, or else by its meshes, or else as a person whose origin is on the ground.
static func _measured(node: Node3D) -> Walker:
	var boxes: Array[AABB] = []
	for child in node.get_children():
		if child is CollisionShape3D and child.shape:
			boxes.append(child.global_transform * child.shape.get_debug_mesh().get_aabb())
	for mesh: Node in [] if boxes else [node] + node.find_children("*", "MeshInstance3D", true, false):
		if mesh is MeshInstance3D:
			boxes.append(mesh.global_transform * mesh.get_aabb())
	var box := AABB(node.global_position, Vector3(0.7, 0.0, 0.7))
	if boxes:
		box = boxes.reduce(func(a: AABB, b: AABB) -> AABB: return a.merge(b))
	var walker := Walker.new()
	walker.sole = box.position.y - node.global_position.y
	walker.foot = maxf(0.4 * minf(box.size.x, box.size.z), 0.01)
	walker.last = node.global_position
	return walker
