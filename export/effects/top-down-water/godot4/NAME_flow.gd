extends RefCounted
## Works out a river's flow from its shape.
##
## Water runs down a potential, as an ideal fluid does. The first guess at that is the mean of the
## way to the outlet and the way back from the inlets, which is level in any dead end. Smoothing
## then makes it part round rocks and hurry through narrows.

enum Toward { NONE, AUTO, RIGHT, BOTTOM, LEFT, TOP }

const SIDES: Array[Vector2i] = [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]
const FASTEST := 2.5  # times the mean speed
const MOST_CELLS := 10000.0  # wet ones
const SWEEPS := 150
const OVERSHOOT := 1.9
const SPRING := 0.97  # of the longest way to the outlet: a river with no inlet starts beyond this

## Coarser than the shape, with the flow in green and blue.
var image: Image

var _grid: Vector2i
var _wet: Dictionary[Vector2i, bool] = {}
var _way: Dictionary[Vector2i, int] = {}  # minus the steps to the outlet


func _init(cover: PackedByteArray, size: Vector2i, toward: Toward) -> void:
	var wet_texels := 0
	for value in cover if toward else PackedByteArray():
		wet_texels += value >> 7
	_grid = Vector2i(size / maxf(sqrt(wet_texels / MOST_CELLS), 1.0)).maxi(1)
	image = Image.create_empty(_grid.x, _grid.y, false, Image.FORMAT_RGB8)
	image.fill(Color8(0, 128, 128))
	for y in _grid.y if toward else 0:
		for x in _grid.x:
			var texel := (2 * Vector2i(x, y) + Vector2i.ONE) * size / (2 * _grid)
			if cover[texel.y * size.x + texel.x] > 127:
				_wet[Vector2i(x, y)] = true
	# Left to choose, the water takes the longer way across the map.
	for side: int in [0, 1, 2, 3] if _grid.x >= _grid.y else [1, 0, 3, 2]:
		var outlet: Dictionary[Vector2i, int] = {}
		for cell: Vector2i in _edge(side):
			if _wet.has(cell):
				outlet[cell] = 0
		if outlet and toward in [Toward.AUTO, Toward.RIGHT + side]:
			_way = _descent(outlet)
			_relax(_inlets(side))
			return


func _edge(side: int) -> Array:
	var first := SIDES[side].maxi(0) * (_grid - Vector2i.ONE)
	var along := SIDES[1 - side % 2]
	return range(_grid[1 - side % 2]).map(func(at: int) -> Vector2i: return first + at * along)


# Each cell's highest of the starts less the steps from there.
func _descent(starts: Dictionary[Vector2i, int]) -> Dictionary[Vector2i, int]:
	var found: Dictionary[Vector2i, int] = {}
	var waiting := starts.keys()
	waiting.sort_custom(func(a: Vector2i, b: Vector2i) -> bool: return starts[a] < starts[b])
	var level := starts[waiting[-1]]
	var front: Array[Vector2i] = []
	while front or waiting:
		while waiting and starts[waiting[-1]] == level:
			front.append(waiting.pop_back())
		var next: Array[Vector2i] = []
		for cell in front:
			if _wet.has(cell) and not found.has(cell):
				found[cell] = level
				for side in SIDES:
					next.append(cell + side)
		front = next
		level -= 1
	return found


# The potential at which water comes in. An inlet is a wet stretch of an edge at which a way ends.
func _inlets(outlet: int) -> Dictionary[Vector2i, int]:
	var inlets: Dictionary[Vector2i, int] = {}
	for side in 4:
		var edge := _edge(side) if side != outlet else []
		var run := []
		var has_end := false
		for at in edge.size() + 1:
			if at < edge.size() and _way.has(edge[at]):
				run.append(edge[at])
				has_end = has_end or (at > 0 and at < edge.size() - 1 and _is_end(edge[at]))
				continue
			var ways := run.map(func(cell: Vector2i) -> int: return _way[cell])
			for cell: Vector2i in run if has_end and ways.max() < 0 else []:
				inlets[cell] = maxi(inlets.get(cell, 0), -ways.min())
			run = []
			has_end = false
	var spring := ceili(-SPRING * _way.values().min())
	for cell: Vector2i in [] if inlets else _way.keys():
		if -_way[cell] >= spring:
			inlets[cell] = spring
	return inlets


func _is_end(cell: Vector2i) -> bool:
	return SIDES.all(func(side: Vector2i) -> bool: return _way.get(cell + side, 0) >= _way[cell])


func _relax(inlets: Dictionary[Vector2i, int]) -> void:
	var back := _descent(inlets)
	var cells: Array[Vector2i] = _way.keys()
	var numbers: Dictionary[Vector2i, int] = {}
	for cell in cells:
		numbers[cell] = numbers.size()
	var levels := PackedFloat32Array()
	var beside: Array[Vector4i] = []  # a dry neighbour stands for the cell itself
	var halves: Array[PackedInt32Array] = [[], []]  # as on a chessboard
	for cell in cells:
		var around := Vector4i.ZERO
		for side in 4:
			around[side] = numbers.get(cell + SIDES[side], numbers[cell])
		beside.append(around)
		if _way[cell] < 0 and not inlets.has(cell):
			halves[(cell.x + cell.y) % 2].append(numbers[cell])
			levels.append(0.5 * (back[cell] - _way[cell]) if back.has(cell) else 0.0)
		else:
			levels.append(inlets.get(cell, 0))
	var free := halves[0] + halves[1]
	for sweep in SWEEPS:
		for own in free:
			var at := beside[own]
			var mean := 0.25 * (levels[at.x] + levels[at.y] + levels[at.z] + levels[at.w])
			levels[own] = lerpf(levels[own], mean, OVERSHOOT)

	var flows := PackedVector2Array()
	var total := 0.0
	var squares := 1e-6  # over the total, a mean speed in which still water does not count
	for own in cells.size():
		var at := beside[own]
		var flow := Vector2(levels[at.z] - levels[at.x], levels[at.w] - levels[at.y])
		for axis in 2:
			if cells[own][axis] in [0, _grid[axis] - 1]:  # the difference spans one cell, not two
				flow[axis] *= 2.0
		flows.append(flow)
		total += flow.length()
		squares += flow.length_squared()
	for own in cells.size():
		var stored := 127.0 * (flows[own] * total / squares / FASTEST).limit_length()
		image.set_pixelv(cells[own], Color8(0, 128 + roundi(stored.x), 128 + roundi(stored.y)))
