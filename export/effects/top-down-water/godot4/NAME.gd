@tool
extends ColorRect
## Water seen from above. Draw it after the ground, and before what stands on the ground.
##
## While the game runs, it has its own copy of its material.

## A RigidBody2D or a CharacterBody2D has stepped into the water.
signal body_entered(body: Node2D)
## It has left the water, or the game.
signal body_exited(body: Node2D)

const Mirror = preload("${name}_mirror.gd")
const Shore = preload("${name}_shore.gd")
const Tiles = preload("${name}_tiles.gd")

const HOUR := 3600.0  # the shader's manual time loops after this
const MOST_TEXELS := 300000.0  # that are baked here
const MOST_RINGS := 32
const RING_SECONDS := 1.6

## An image in which white is water, stretched over this node.
## With neither this nor a tile map, the shape is the material's baked shore.
@export var mask: Texture2D:
	set(value):
		if mask:
			mask.changed.disconnect(reshape)
		mask = value
		if mask:
			mask.changed.connect(reshape)  # a noise texture is made later, on a thread
		_is_stale = true
## A layer whose tiles are water. If its tile set has custom data called "water", only those are.
@export var tile_map: TileMapLayer:
	set(value):
		tile_map = value
		_is_stale = true
## Layers that are drawn over that one. Their opaque pixels are land.
@export var land: Array[TileMapLayer] = []:
	set(value):
		land = value
		_is_stale = true
## The edge of the mask or the tile map that the water flows out through.
@export var toward := ${toward} as Shore.Flow.Toward:
	set(value):
		toward = value
		_is_stale = true
## The bodies that leave rings.
@export_flags_2d_physics var collision_mask := 0xFFFFFFFF
## A node in this group is not reflected, nor is anything under it.
@export var no_reflection_group := &"no_reflection"

var _shore: Image
var _map: Texture2D  # the same, for the shader
var _own_shore: Texture2D  # the material's
var _placed := []  # where the shape was when it was last looked at
var _bounds: Rect2  # of a tile map, in its coordinates
var _look: ShaderMaterial
var _time := 0.0
var _is_stale := true
var _rings: Array[Color] = []  # each with its place, its age from 0 to 1, and its strength
var _ring_map: ImageTexture
var _waders: Dictionary[Node2D, Vector3] = {}  # where each made its last ring, and how long ago
var _mirror: Mirror
var _area: Area2D


func _init() -> void:
	if not Engine.is_editor_hint():
		_ring_map = ImageTexture.create_from_image(_ring_image(Rect2()))
		_mirror = Mirror.new(self)
		_area = Area2D.new()
		_area.collision_layer = 0
		_area.input_pickable = false
		_area.body_exited.connect(_leave)
		_area.add_child(CollisionShape2D.new())
		_area.get_child(0).shape = RectangleShape2D.new()
		add_child(_mirror, false, INTERNAL_MODE_BACK)
		add_child(_area, false, INTERNAL_MODE_BACK)


func _ready() -> void:
	_refresh()


func _process(delta: float) -> void:
	_refresh()
	if not _mirror or not _look:
		return
	_time = fmod(_time + delta, HOUR)
	_look.set_shader_parameter(&"manual_time", _time)
	if _rings:
		_spread_rings(delta)
	var view := get_canvas_transform().affine_inverse() * get_viewport_rect()
	var is_seen := is_visible_in_tree() and view.intersects(get_global_transform() * _rect())
	if is_seen and _look.get_shader_parameter(&"reflection") != 0.0:
		_mirror.update(view)
		_look.set_shader_parameter(&"mirror_area", _as_vector(_mirror.area))


func _physics_process(delta: float) -> void:
	if not _area or not _shore or delta <= 0.0:
		return
	_area.collision_mask = collision_mask
	for body in _area.get_overlapping_bodies():
		# The game may have removed it, in answer to another body's signal.
		if is_instance_valid(body) and body.is_inside_tree():
			if body is CharacterBody2D or body is RigidBody2D:
				_wade(body, delta)


func _draw() -> void:
	RenderingServer.canvas_item_clear(get_canvas_item())  # the ColorRect's own rectangle
	draw_rect(_rect(), color)


## Pixels from a global point to the shore: positive in the water, and negative on land.
func distance_at(point: Vector2) -> float:
	_refresh()
	return Shore.distance_in(_texel_at(point)) * _texel_size()


## The water's velocity at a global point, in pixels a second.
func flow_at(point: Vector2) -> Vector2:
	_refresh()
	return _flow_at(point)


## Starts a ring at a global point. Its strength is from 0 to 1.
func ring(point: Vector2, strength := 0.5) -> void:
	_rings.push_front(Color(point.x, point.y, 0.0, clampf(strength, 0.0, 1.0)))
	_rings.resize(mini(_rings.size(), MOST_RINGS))


## Whether a body is in the water now.
func has_body(body: Node2D) -> bool:
	return _waders.has(body)


## Bakes the shape again. Call it when you have changed the tiles.
func reshape() -> void:
	_is_stale = true
	_refresh()


# Follows a change of the shape, of its place or of the material. In the editor, that is each frame.
func _refresh() -> void:
	if not is_inside_tree() or not material is ShaderMaterial:
		return
	var is_new := material != _look
	if is_new:
		_look = material.duplicate()
	# The game's own shore is kept beside the drawn one, for when it takes its mask away again.
	var given: Texture2D = _look.get_shader_parameter(&"shore")
	if not _look.has_meta(&"drawn_shore") or given != _look.get_meta(&"drawn_shore"):
		_look.set_meta(&"shore", given)
	_is_stale = _is_stale or _look.get_meta(&"shore") != _own_shore
	if _is_stale or is_new or _placed != [_rect(), get_global_transform()]:
		if _is_stale or not _fits(_shore.get_size()):
			_bake()
		_place()


# Stretched more one way than the other, a map's distances would be wrong.
func _fits(map: Vector2) -> bool:
	return absf(log(_extent().aspect() / map.aspect())) < 0.1 or minf(map.x, map.y) < 10.0


func _bake() -> void:
	_is_stale = false
	_own_shore = _look.get_meta(&"shore")
	_bounds = Rect2()
	var image := mask.get_image() if mask else null
	if is_instance_valid(tile_map) and tile_map.tile_set:
		var outlet: int = [-1, 4, SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDE_TOP][toward]
		var tiles := Tiles.new(tile_map, land.filter(is_instance_valid), outlet)
		image = tiles.mask
		_bounds = tiles.bounds
	if not image:
		_shore = _own_shore.get_image().duplicate()
		_shore.decompress()
		_map = _own_shore
		if _fits(_shore.get_size()):
			return
		image = _shore
		image.convert(Image.FORMAT_R8)  # its distances serve as a mask
	var texel := maxf(sqrt(_extent().x * _extent().y / MOST_TEXELS), 2.0)
	_shore = Shore.bake(image, Vector2i((_extent() / texel).round()).maxi(1), toward)
	_map = ImageTexture.create_from_image(_shore)


func _place() -> void:
	_placed = [_rect(), get_global_transform()]
	_look.set_shader_parameter(&"shore", _map)
	_look.set_meta(&"drawn_shore", _map)
	_look.set_shader_parameter(&"world_space", false)
	_look.set_shader_parameter(&"shore_texel", _texel_size())
	queue_redraw()
	if Engine.is_editor_hint():  # the copy must not be saved
		RenderingServer.canvas_item_set_material(get_canvas_item(), _look.get_rid())
		return
	material = _look
	_look.set_shader_parameter(&"use_manual_time", true)
	_look.set_shader_parameter(&"rings", _ring_map)
	_look.set_shader_parameter(&"mirror", _mirror.get_texture())
	var rect := _rect()
	_area.position = rect.get_center()
	_area.get_child(0).shape.set_deferred(&"size", rect.size)
	for helper: Control in [get_node_or_null(^"LightMeter"), get_node_or_null(^"After")]:
		if helper:
			helper.set_begin(rect.position)
			helper.set_end(rect.end)


# What the shore's map covers, in this node's coordinates.
func _rect() -> Rect2:
	if _bounds.has_area() and is_instance_valid(tile_map):
		return get_global_transform().affine_inverse() * tile_map.global_transform * _bounds
	return Rect2(Vector2.ZERO, size)


func _extent() -> Vector2:
	return (_rect().size * get_global_transform().get_scale().abs()).maxf(1.0)


func _texel_size() -> float:
	return _extent().x / _shore.get_width()


func _flow_at(point: Vector2) -> Vector2:
	var flow: Vector2 = Shore.flow_in(_texel_at(point)) * _look.get_shader_parameter(&"flow_speed")
	return get_global_transform().orthonormalized().basis_xform(flow)


# Beyond the map there is dry land.
func _texel_at(point: Vector2) -> Color:
	var rect := _rect()
	var inside := get_global_transform().affine_inverse() * point
	if not rect.has_point(inside):
		return Color8(14, 128, 128)
	var texel := Vector2i((inside - rect.position) / rect.size * Vector2(_shore.get_size()))
	return _shore.get_pixelv(texel.min(_shore.get_size() - Vector2i.ONE))


func _wade(body: PhysicsBody2D, seconds: float) -> void:
	var foot := body.global_position
	for holder in body.get_shape_owners().slice(0, 1):
		if body.shape_owner_get_shape_count(holder):
			var centre := body.shape_owner_get_shape(holder, 0).get_rect().get_center()
			foot = body.global_transform * body.shape_owner_get_transform(holder) * centre
	var offshore := distance_at(foot)
	if not has_body(body):
		if offshore > 1.0:
			_waders[body] = Vector3(foot.x, foot.y, 0.0)
			ring(foot, 0.8)
			body_entered.emit(body)
	elif offshore < -1.0:
		_leave(body)
	else:
		_waders[body].z += seconds
		var last := _waders[body]
		var speed := foot.distance_to(Vector2(last.x, last.y)) / last.z
		if last.z > (0.22 if speed > 15.0 else 1.3):
			_waders[body] = Vector3(foot.x, foot.y, 0.0)
			ring(foot, minf(0.25 + speed / 500.0, 0.7))


func _leave(body: Node2D) -> void:
	if _waders.erase(body):
		body_exited.emit(body)


func _spread_rings(seconds: float) -> void:
	var area := Rect2(_rings[0].r, _rings[0].g, 0.0, 0.0)
	for index in _rings.size():
		var place := Vector2(_rings[index].r, _rings[index].g)
		var drift := _flow_at(place) * seconds
		_rings[index] += Color(drift.x, drift.y, seconds / RING_SECONDS, 0.0)
		area = area.expand(place)
	while _rings and _rings[-1].b >= 1.0:
		_rings.pop_back()
	area = area.grow(100.0)
	_ring_map.update(_ring_image(area))
	_look.set_shader_parameter(&"ring_area", _as_vector(area))
	_look.set_shader_parameter(&"ring_count", _rings.size())


func _ring_image(area: Rect2) -> Image:
	var image := Image.create_empty(MOST_RINGS, 1, false, Image.FORMAT_RGBAF)
	for index in _rings.size():
		var inside := (Vector2(_rings[index].r, _rings[index].g) - area.position) / area.size
		image.set_pixel(index, 0, Color(inside.x, inside.y, _rings[index].b, _rings[index].a))
	return image


func _as_vector(rect: Rect2) -> Vector4:
	return Vector4(rect.position.x, rect.position.y, rect.size.x, rect.size.y)
