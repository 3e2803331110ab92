extends SubViewport
## Draws what stands by the water upside down about its foot, for the shader to reflect.

const Tiles = preload("${name}_tiles.gd")

const TALLEST := 512.0  # pixels; what is taller is taken for ground
const TALLEST_TILES := 4
const STEP := 64.0  # by which the drawn area follows the camera
const LOOKS := 100  # at sprites, in one frame
const TILE_FRAMES := 10  # between two looks at the tiles, which seldom change

## The part of the world that it draws.
var area: Rect2

var _water: Control
var _figures: Dictionary[Node, Rect2] = {}  # every sprite, with its opaque part once that is known
var _layers: Array[TileMapLayer] = []
var _to_look_at := []
var _near: Dictionary[Node, bool] = {}
var _opaque := {}  # by texture and region
var _sheets := {}  # read back from the GPU in this frame
var _frames := 0
var _standing := Node2D.new()
var _moving := Node2D.new()


func _init(water: Control) -> void:
	_water = water
	transparent_bg = true
	disable_3d = true
	canvas_item_default_texture_filter = DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	_standing.draw.connect(_draw_tiles)
	_moving.draw.connect(_draw_sprites)
	add_child(_standing)
	add_child(_moving)


func _enter_tree() -> void:
	get_tree().node_added.connect(_add)
	get_tree().node_removed.connect(_remove)
	for node in _water.get_viewport().find_children("*", "Node2D", true, false):
		_add(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_add)
	get_tree().node_removed.disconnect(_remove)
	for all: Variant in [_figures, _layers, _to_look_at, _near, _opaque, _sheets]:
		all.clear()


## Draws the next frame. `view` is what the camera sees.
func update(view: Rect2) -> void:
	var corner := (view.position / STEP).floor() * STEP
	var wanted := Rect2(corner, ((view.size / STEP).ceil() + Vector2.ONE) * STEP)
	_frames += 1
	if wanted != area or _frames % TILE_FRAMES == 0:
		area = wanted
		var zoom := 1.0 / nearest_po2(ceili(maxf(area.size.x, area.size.y) / 2048.0))
		size = area.size * zoom
		canvas_transform = Transform2D.IDENTITY.translated(-corner).scaled(Vector2(zoom, zoom))
		_standing.queue_redraw()
	if _to_look_at.is_empty():
		_to_look_at = _figures.keys()
	_sheets.clear()
	for count in mini(LOOKS, _to_look_at.size()):
		var sprite: Variant = _to_look_at.pop_back()
		if not is_instance_valid(sprite) or not _figures.has(sprite):
			continue
		if area.grow(TALLEST).has_point(sprite.global_position) and _stands(sprite):
			_near[sprite] = true
		else:
			_near.erase(sprite)
	_moving.queue_redraw()
	render_target_update_mode = UPDATE_ONCE


func _add(node: Node) -> void:
	if node is TileMapLayer and node not in _layers:
		_layers.append(node)
	elif (node is Sprite2D or node is AnimatedSprite2D) and not _figures.has(node):
		_figures[node] = Rect2()
		_to_look_at.append(node)


func _remove(node: Node) -> void:
	if node is TileMapLayer:
		_layers.erase(node)
	elif _figures.erase(node):
		_near.erase(node)


# What is drawn before the water lies under it.
func _stands(item: Node2D) -> bool:
	if item.get_canvas() != _water.get_canvas() or not item.is_visible_in_tree():
		return false
	var node: Node = item
	while node:
		if node.is_in_group(_water.no_reflection_group):
			return false
		node = node.get_parent()
	var above := _z(item) - _z(_water)
	if above != 0:
		return above > 0
	var parent := _water.get_parent() as CanvasItem
	var is_sorted := parent and parent.y_sort_enabled and parent.is_ancestor_of(item)
	var is_lower := item.global_position.y > _water.global_position.y
	return item.is_greater_than(_water) or (is_sorted and is_lower)


func _z(item: CanvasItem) -> int:
	var parent := item.get_parent() as CanvasItem
	return item.z_index + (_z(parent) if parent and item.z_as_relative else 0)


func _draw_sprites() -> void:
	var parts := []
	var feet := {}  # the parts of one body all stand on its lowest foot
	for sprite: Node2D in _near:
		var frame := _frame(sprite)
		if frame.is_empty() or not sprite.is_visible_in_tree():
			continue
		# It is measured once, unless it is cropped, or it would hop with each frame of an animation.
		var room := Rect2(-0.5 * frame[1].size, frame[1].size)
		if not (_figures[sprite].has_area() and room.encloses(_figures[sprite])):
			_figures[sprite] = _figure(frame)
		var seen: Rect2 = sprite.global_transform * frame[2] * _figures[sprite]
		if seen.size.y <= TALLEST:
			var whole := _body_of(sprite)
			feet[whole] = maxf(feet.get(whole, -INF), seen.end.y)
			parts.append([sprite, frame, whole, _z(sprite)])
	parts.sort_custom(_is_behind.bind(feet))
	for part: Array in parts:
		_draw_flipped(_moving, part[0], part[1], feet[part[2]])


func _body_of(sprite: Node) -> Node:
	var node := sprite
	while node is Node2D and not node is CollisionObject2D:
		node = node.get_parent()
	return node if node is CollisionObject2D else sprite


func _is_behind(one: Array, other: Array, feet: Dictionary) -> bool:
	if one[3] != other[3]:
		return one[3] < other[3]
	if feet[one[2]] != feet[other[2]]:
		return feet[one[2]] < feet[other[2]]
	return other[0].is_greater_than(one[0])


# A tree may be several tiles, so each stands on the lowest of its column.
func _draw_tiles() -> void:
	for layer in _layers:
		var is_shape: bool = layer == _water.tile_map or layer in _water.land
		if is_shape or not (layer.enabled and layer.y_sort_enabled and layer.tile_set):
			continue
		if not _stands(layer):
			continue
		var seen := layer.global_transform.affine_inverse() * area.grow_side(SIDE_TOP, TALLEST)
		var first := layer.local_to_map(seen.position)
		var last := layer.local_to_map(seen.end)
		var cells := Rect2i(first, last - first).abs().grow(2).intersection(layer.get_used_rect())
		for x in range(cells.position.x, cells.end.x):
			var column := []
			for y in range(cells.position.y, cells.end.y + 1):
				var picture := Tiles.picture_of(layer, Vector2i(x, y))
				if picture:
					column.append(picture)
				elif column:
					_draw_column(layer, column if column.size() <= TALLEST_TILES else [])
					column = []


func _draw_column(layer: TileMapLayer, pictures: Array) -> void:
	for picture: Array in pictures:
		var foot: float = (layer.global_transform * pictures[-1][2] * _figure(pictures[-1])).end.y
		_draw_flipped(_standing, layer, picture, foot)


func _draw_flipped(on: Node2D, item: Node2D, frame: Array, foot: float) -> void:
	var region: Rect2 = frame[1]
	var flip := Transform2D.FLIP_Y.translated(Vector2(0.0, 2.0 * foot))
	on.draw_set_transform_matrix(flip * item.global_transform * frame[2])
	var tint := item.self_modulate
	var above: CanvasItem = item
	while above and not above.is_ancestor_of(_water):  # the water has those tints itself
		tint *= above.modulate
		above = above.get_parent() as CanvasItem
	on.draw_texture_rect_region(frame[0], Rect2(-0.5 * region.size, region.size), region, tint)


# A sprite's texture, the region of it, and the transform of that from its centre into the sprite.
func _frame(sprite: Node2D) -> Array:
	var texture: Texture2D = sprite.get("texture")
	if sprite is AnimatedSprite2D and sprite.sprite_frames:
		if sprite.sprite_frames.has_animation(sprite.animation):
			texture = sprite.sprite_frames.get_frame_texture(sprite.animation, sprite.frame)
	if not texture:
		return []
	var region := Rect2(Vector2.ZERO, texture.get_size())
	if sprite is Sprite2D:
		region = sprite.region_rect if sprite.region_enabled else region
		region.size /= Vector2(sprite.hframes, sprite.vframes)
		region.position += region.size * Vector2(sprite.frame_coords)
	var flip := Vector2(-1 if sprite.flip_h else 1, -1 if sprite.flip_v else 1)
	var centre: Vector2 = sprite.offset + (Vector2.ZERO if sprite.centered else 0.5 * region.size)
	return [texture, region, Transform2D.IDENTITY.scaled(flip).translated(centre)]


# Sheets leave room around their figures. This is the part that is drawn, from the frame's centre.
func _figure(frame: Array) -> Rect2:
	var region: Rect2i = frame[1]
	var key := [frame[0].get_instance_id(), region]
	if not _opaque.has(key):
		if not _sheets.has(key[0]):
			_sheets[key[0]] = frame[0].get_image()
		var sheet: Image = _sheets[key[0]]
		var used := Rect2(Vector2.ZERO, region.size)
		if sheet and (not sheet.is_compressed() or sheet.decompress() == OK):
			used = sheet.get_region(region).get_used_rect()
		_opaque[key] = Rect2(used.position - 0.5 * region.size, used.size)
	return _opaque[key]
