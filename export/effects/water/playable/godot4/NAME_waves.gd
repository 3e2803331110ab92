extends RefCounted
## A row of columns of water, each on a spring and tied to its neighbours. Lengths are in pixels.

const SPACING := 8.0
const MOST_COLUMNS := 4096
const HIGHEST := 48.0
# The columns are stable while (stiffness + 4 tension) step² + 2 damping step < 4.
# With this step, the ends of the sliders give 3.5.
const LONGEST_STEP := 1.0 / 60.0

var travel := 190.0
var stiffness := 12.0
var damping := 1.3
var spacing: float
var is_moving := false
## How far down each column is. They add up to 0, so the volume never changes.
var heights := PackedFloat32Array()

var _speeds := PackedFloat32Array()
var _spans: Array[Vector2i] = []  # each from one wall to just past the next
var _until_check := 0.0
var _quiet_checks := 0


func _init(width: float) -> void:
	heights.resize(clampi(int(width / SPACING), 1, MOST_COLUMNS))
	_speeds.resize(heights.size())
	spacing = maxf(width, SPACING) / heights.size()
	_spans = [Vector2i(0, heights.size())]


## Says between which columns there is a surface. Waves reflect from the ends of each span.
func set_spans(spans: Array[Vector2i]) -> void:
	if spans == _spans:
		return
	_spans = spans
	heights = _levelled(heights)
	_speeds = _levelled(_speeds)


## Starts a dip of about that depth, with raised shoulders that hold what it pushes aside.
func splash(x: float, depth: float, radius: float) -> void:
	var centre := x / spacing - 0.5
	var reach := maxf(radius / spacing, 4.0)
	var quickness := sqrt(pow(4.9 * travel / (reach * spacing), 2.0) + stiffness)
	var speed := clampf(depth, -HIGHEST, HIGHEST) * quickness
	for span in _spans:
		if centre < span.x - 0.5 or centre > span.y - 0.5:
			continue
		var first := maxi(ceili(centre - reach), span.x)
		var end := mini(floori(centre + reach) + 1, span.y)
		var pushed := 0.0
		var room := 0.0
		for index in range(first, end):
			var bell := 0.5 + 0.5 * cos(PI * (index - centre) / reach)
			pushed += bell * bell
			room += bell
		for index in range(first, end):
			var bell := 0.5 + 0.5 * cos(PI * (index - centre) / reach)
			_speeds[index] += 4.0 * speed * bell * (bell - pushed / room)
		is_moving = true
		_quiet_checks = 0


func advance(seconds: float) -> void:
	var steps := maxi(ceili(seconds / LONGEST_STEP - 0.001), 1)
	for count in steps:
		for span in _spans:
			_step(span.x, span.y - 1, seconds / steps)
	_until_check -= seconds
	if _until_check < 0.001:
		_until_check = 0.2
		_check()


func flatten() -> void:
	heights.fill(0.0)
	_speeds.fill(0.0)
	is_moving = false


## How far down the surface is, on the same spline as the shader's.
func height_at(x: float) -> float:
	var last := heights.size() - 1
	var column := clampf(x / spacing, -1.0, last + 2.0)
	var index := floori(column)
	var middle := heights[clampi(index, 0, last)]
	var before := 0.5 * (middle + heights[clampi(index - 1, 0, last)])
	var after := 0.5 * (middle + heights[clampi(index + 1, 0, last)])
	var share := column - index
	return lerpf(lerpf(before, middle, share), lerpf(middle, after, share), share)


func _step(first: int, last: int, seconds: float) -> void:
	var pull := pow(travel / spacing, 2.0) * seconds
	var spring := 2.0 * pull + stiffness * seconds
	var kept := 1.0 - damping * seconds
	var rows := heights  # a local is quicker to reach than a member
	var speeds := _speeds
	var before := rows[first]  # a wall mirrors the column beside it
	var here := before
	for index in range(first, last):
		var after := rows[index + 1]
		var speed := kept * speeds[index] + pull * (before + after) - spring * here
		speeds[index] = speed
		rows[index] = here + speed * seconds
		before = here
		here = after
	speeds[last] = kept * speeds[last] + pull * (before + here) - spring * here
	rows[last] = here + speeds[last] * seconds


# Holds the waves within HIGHEST, and stops them once they have been too low to see for a second.
func _check() -> void:
	var all := Array(heights)
	var peak := maxf(all.max(), -all.min())
	if peak > HIGHEST:
		for index in heights.size():
			heights[index] *= HIGHEST / peak
			_speeds[index] *= HIGHEST / peak
	_quiet_checks = _quiet_checks + 1 if peak < 0.1 else 0
	if _quiet_checks >= 5:
		flatten()


func _levelled(values: PackedFloat32Array) -> PackedFloat32Array:
	var levelled := PackedFloat32Array()
	levelled.resize(values.size())
	for span in _spans:
		var sum := 0.0
		for index in range(span.x, span.y):
			sum += values[index]
		for index in range(span.x, span.y):
			levelled[index] = values[index] - sum / (span.y - span.x)
	return levelled
