extends RefCounted
## Bakes a mask into the shore's map, as `shaderkit shore` does.
##
## Red holds the distance to the shore, and green and blue hold the flow. Lengths are in texels.

const Flow = preload("${name}_flow.gd")

const KNEE := 16.0  # a distance d is stored as d / (|d| + KNEE)
const FARTHEST := 128.0


static func bake(mask: Image, size: Vector2i, toward: Flow.Toward) -> Image:
	var cover := _cover(mask, size)
	var nearest := _nearest_shore(cover, size)
	var flow := Flow.new(cover, size, toward).image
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
	return Flow.FASTEST * Vector2(texel.g8 - 128, texel.b8 - 128) / 127.0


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
