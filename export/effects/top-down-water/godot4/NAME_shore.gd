extends RefCounted
## Bakes a mask into the shore's map, as `shaderkit shore` does.
##
## Red holds the distance to the shore, and green and blue hold the flow. Lengths are in texels.

enum Toward { NONE, AUTO, RIGHT, BOTTOM, LEFT, TOP }

const KNEE := 16.0  # a distance d is stored as d / (|d| + KNEE)
const FARTHEST := 128.0
const FASTEST := 2.5  # times the mean speed
const MOST_CELLS := 10000.0  # wet ones, in the coarser grid of the flow
const SWEEPS := 150
const OVERSHOOT := 1.9
const SPRING := 0.92  # of the longest way to the outlet: the river starts beyond this


static func bake(mask: Image, size: Vector2i, toward: Toward) -> Image:
	var cover := _cover(mask, size)
	var nearest := _nearest_shore(cover, size)
	var flow := _flow(cover, size, toward)
	flow.resize(size.x, size.y)
	flow.convert(Image.FORMAT_RGB8)
	var texels := flow.get_data()
	for y in size.y:
		for x in size.x:
			var distance := minf(nearest[(y + 1) * (size.x + 1) + x].distance_to(Vector2(x, y)), FARTHEST)
			var stored := 127.5 * distance / (distance + KNEE)
			var at := y * size.x + x
			texels[3 * at] = roundi(127.5 + (stored if cover[at] > 127 else -stored))
	return Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGB8, texels)


## The distance that a texel stands for, which is positive in the water.
static func distance_in(texel: Color) -> float:
	var stored := 2.0 * texel.r - 1.0
	return KNEE * stored / maxf(1.0 - absf(stored), 0.01)


## In mean speeds.
static func flow_in(texel: Color) -> Vector2:
	return FASTEST * Vector2(texel.g8 - 128, texel.b8 - 128) / 127.0


# Water is what is bright or, of dark paint on a clear layer, what is painted.
static func _cover(mask: Image, size: Vector2i) -> PackedByteArray:
	var small: Image = mask.duplicate()
	small.decompress()
	small.convert(Image.FORMAT_RGBA8)
	small.premultiply_alpha()
	small.resize(size.x, size.y, Image.INTERPOLATE_TRILINEAR)
	var pixels := small.get_data()
	var cover := PackedByteArray()
	cover.resize(size.x * size.y)
	var brightest := 0
	for at in cover.size():
		cover[at] = maxi(maxi(pixels[4 * at], pixels[4 * at + 1]), pixels[4 * at + 2])
		brightest = maxi(brightest, cover[at])
	if brightest <= 127 and small.detect_alpha() != Image.ALPHA_NONE:
		for at in cover.size():
			cover[at] = pixels[4 * at + 3]
	return cover


# Each texel takes the nearest of its neighbours' points of the shore, first downward and then back.
# The grid has a spare row above and below, and a spare column, so that no texel lacks a neighbour.
static func _nearest_shore(cover: PackedByteArray, size: Vector2i) -> PackedVector2Array:
	var row := size.x + 1
	var nearest := PackedVector2Array()
	nearest.resize(row * (size.y + 2))
	nearest.fill(Vector2(1e6, 1e6))
	for y in size.y:
		for x in size.x:
			var own := cover[y * size.x + x]
			var right := cover[y * size.x + mini(x + 1, size.x - 1)]
			var below := cover[mini(y + 1, size.y - 1) * size.x + x]
			if (own ^ right | own ^ below) < 128:
				continue
			for step: Vector2i in [Vector2i.RIGHT, Vector2i.DOWN]:
				var other := right if step.x else below
				if own ^ other >= 128:
					var point := Vector2(x, y) + step * (127.5 - own) / (other - own)
					for cell: Vector2i in [Vector2i(x, y), Vector2i(x, y) + step]:
						var at := (cell.y + 1) * row + cell.x
						if point.distance_to(cell) < nearest[at].distance_to(cell):
							nearest[at] = point
	for way: int in [1, -1]:
		var behind := PackedInt32Array([-way, -way * (row + 1), -way * row, -way * (row - 1)])
		for y in range(size.y) if way > 0 else range(size.y - 1, -1, -1):
			_sweep(nearest, y, size.x, way, behind)
			_sweep(nearest, y, size.x, -way, [way])
	return nearest


static func _sweep(
	nearest: PackedVector2Array, y: int, width: int, way: int, neighbours: PackedInt32Array
) -> void:
	var start := (y + 1) * (width + 1)
	for x in range(0 if way > 0 else width - 1, width if way > 0 else -1, way):
		var here := Vector2(x, y)
		var at := start + x
		var least := here.distance_squared_to(nearest[at])
		for offset in neighbours:
			var square := here.distance_squared_to(nearest[at + offset])
			if square < least:
				least = square
				nearest[at] = nearest[at + offset]


# Water runs down the length of the way to the outlet, so every branch finds it. Smoothing that
# length then makes it part round rocks, hurry through narrows and stand in bays.
static func _flow(cover: PackedByteArray, size: Vector2i, toward: Toward) -> Image:
	var wet_texels := 0
	for value in cover if toward else PackedByteArray():
		wet_texels += value >> 7
	var grid := Vector2i(size / maxf(sqrt(wet_texels / MOST_CELLS), 1.0)).maxi(1)
	var image := Image.create_empty(grid.x, grid.y, false, Image.FORMAT_RGB8)
	image.fill(Color8(0, 128, 128))
	var wet: Dictionary[Vector2i, bool] = {}
	for y in grid.y if toward else 0:
		for x in grid.x:
			var texel := (2 * Vector2i(x, y) + Vector2i.ONE) * size / (2 * grid)
			if cover[texel.y * size.x + texel.x] > 127:
				wet[Vector2i(x, y)] = true

	# From the outlet upstream: each cell, its number, its steps to go, and its neighbours' numbers.
	var cells := _outlet(wet, grid, toward)
	var numbers: Dictionary[Vector2i, int] = {}
	for cell in cells:
		numbers[cell] = numbers.size()
	var way := PackedFloat32Array()
	way.resize(cells.size())
	var beside: Array[Vector4i] = []
	for cell in cells:
		var own := numbers[cell]
		var around := Vector4i.ZERO
		for side in 4:
			var other := cell + Vector2i([1, 0, -1, 0][side], [0, 1, 0, -1][side])
			if wet.has(other) and not numbers.has(other):
				numbers[other] = cells.size()
				cells.append(other)
				way.append(way[own] + 1.0)
			around[side] = numbers.get(other, own)
		beside.append(around)

	var inner := Rect2i(Vector2i.ZERO, grid).grow(-1)
	var free := PackedInt32Array()
	for odd in 2:
		for own in cells.size():
			var cell := cells[own]
			if (cell.x + cell.y) % 2 == odd and way[own] < SPRING * way[-1] and inner.has_point(cell):
				free.append(own)
	for sweep in SWEEPS:
		for own in free:
			var at := beside[own]
			var mean := 0.25 * (way[at.x] + way[at.y] + way[at.z] + way[at.w])
			way[own] = lerpf(way[own], mean, OVERSHOOT)

	var flows := PackedVector2Array()
	var total := 1e-6
	for own in cells.size():
		var at := beside[own]
		var flow := Vector2(way[at.z] - way[at.x], way[at.w] - way[at.y])
		for axis in 2:
			if cells[own][axis] in [0, grid[axis] - 1]:  # the difference spans one cell, not two
				flow[axis] *= 2.0
		flows.append(flow)
		total += flow.length()
	for own in cells.size():
		var stored := 127.0 * (flows[own] * cells.size() / total / FASTEST).limit_length()
		image.set_pixelv(cells[own], Color8(0, 128 + roundi(stored.x), 128 + roundi(stored.y)))
	return image


# Left to choose, the water takes the longer way across the map.
static func _outlet(wet: Dictionary, grid: Vector2i, toward: Toward) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for side: int in [0, 1, 2, 3] if grid.x >= grid.y else [1, 0, 3, 2]:
		if cells.is_empty() and toward in [Toward.AUTO, Toward.RIGHT + side]:
			var edge := grid[side % 2] - 1 if side < 2 else 0
			cells.assign(wet.keys().filter(func(cell: Vector2i) -> bool: return cell[side % 2] == edge))
	return cells
