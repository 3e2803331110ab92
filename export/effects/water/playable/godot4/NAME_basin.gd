extends RefCounted
## The shape that holds the water, in global coordinates.

const HEADROOM := 170.0  # above the surface, for waves and droplets
const SIDES: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]

var bounds: Rect2

var _pieces: Array[PackedVector2Array] = []
var _is_box := false


func _init(node: Control, shape: Node2D) -> void:
	var rect := Rect2(Vector2.ZERO, node.size)
	if shape is TileMapLayer and shape.tile_set:
		_add_cells(shape, node.get_global_transform() * rect.get_center())
	elif shape and "polygon" in shape and shape.polygon.size() > 2:
		var offset: Vector2 = shape.offset if shape is Polygon2D else Vector2.ZERO
		_pieces.append(shape.global_transform.translated_local(offset) * shape.polygon)
	if _pieces.is_empty():
		_pieces.append(corners(node.get_global_transform() * rect))
		_is_box = true
	bounds = Rect2(_pieces[0][0], Vector2.ZERO)
	for piece in _pieces:
		for point in piece:
			bounds = bounds.expand(point)


static func corners(box: Rect2) -> PackedVector2Array:
	var start := box.position
	return [start, Vector2(box.end.x, start.y), box.end, Vector2(start.x, box.end.y)]


## Water that has risen past the top stands straight up from it.
func holds(point: Vector2) -> bool:
	point.y = maxf(point.y, bounds.position.y + 0.01)
	if _is_box:
		return bounds.has_point(point)
	for piece in _pieces:
		if Geometry2D.is_point_in_polygon(point, piece):
			return true
	return false


## The left and right end of each stretch of a surface at that height.
func stretches(y: float) -> Array[Vector2]:
	y = maxf(y, bounds.position.y) + 0.01
	var line: PackedVector2Array = [Vector2(bounds.position.x - 1, y), Vector2(bounds.end.x + 1, y)]
	var found: Array[Vector2] = []
	for piece in _pieces:
		for part in Geometry2D.intersect_polyline_with_polygon(line, piece):
			found.append(Vector2(minf(part[0].x, part[-1].x), maxf(part[0].x, part[-1].x)))
	found.sort()
	return found


## What to draw: the shape, and the air above its surface. No two overlap.
func outlines(y: float) -> Array[PackedVector2Array]:
	var top := minf(y - HEADROOM, bounds.position.y - 1.0)
	var all := _pieces.duplicate()
	for ends in stretches(y):
		var bottom := maxf(y, bounds.position.y)
		var air := corners(Rect2(ends.x, top, ends.y - ends.x, bottom - top))
		var rest: Array[PackedVector2Array] = [air]
		for piece: PackedVector2Array in all:
			rest.append_array(Geometry2D.clip_polygons(piece, air))
		all = rest
	return all


# One layer often holds all of a level's ponds, each at its own height. This takes the nearest.
func _add_cells(layer: TileMapLayer, near: Vector2) -> void:
	var start := layer.local_to_map(layer.to_local(near))
	var cells := layer.get_used_cells()
	if cells.is_empty():
		return
	var nearest := cells[0]
	for cell in cells:
		if cell.distance_squared_to(start) < nearest.distance_squared_to(start):
			nearest = cell
	var pond: Dictionary[Vector2i, bool] = {nearest: true}
	var queue: Array[Vector2i] = [nearest]
	for cell in queue:
		for side in SIDES:
			if not pond.has(cell + side) and layer.get_cell_source_id(cell + side) != -1:
				pond[cell + side] = true
				queue.append(cell + side)
	var tile := Vector2(layer.tile_set.tile_size)
	for cell in queue:
		if not pond.has(cell + Vector2i.LEFT):
			var run := Vector2i.ONE
			while pond.has(cell + Vector2i(run.x, 0)):
				run.x += 1
			var row := Rect2(Vector2(cell) * tile, Vector2(run) * tile)
			_pieces.append(layer.global_transform * corners(row))
