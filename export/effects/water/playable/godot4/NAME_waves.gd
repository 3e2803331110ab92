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
## How far down each column is, and its speed. They add up to 0, so the volume never changes.
var columns := PackedVector2Array()

var _spans: Array[Vector2i] = []  # each from one wall to just past the next
var _until_check := 0.0
var _quiet_checks := 0


func _init(width: float) -> void:
	columns.resize(clampi(int(width / SPACING), 1, MOST_COLUMNS))
	spacing = maxf(width, SPACING) / columns.size()
	_spans = [Vector2i(0, columns.size())]


## Says between which columns there is a surface. Waves reflect from the ends of each span.
func set_spans(spans: Array[Vector2i]) -> void:
	_spans = spans
	if not is_moving:
		return
	var old := columns.duplicate()
	columns.fill(Vector2.ZERO)
	for span in spans:
		var sum := Vector2.ZERO
		for index in range(span.x, span.y):
			sum += old[index]
		for index in range(span.x, span.y):
			columns[index] = old[index] - sum / (span.y - span.x)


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
			columns[index].y += 4.0 * speed * bell * (bell - pushed / room)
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
	columns.fill(Vector2.ZERO)
	is_moving = false


## How far down the surface is, on the same spline as the shader's.
func height_at(x: float) -> float:
	var last := columns.size() - 1
	var column := clampf(x / spacing, -1.0, last + 2.0)
	var index := floori(column)
	var middle := columns[clampi(index, 0, last)].x
	var before := 0.5 * (middle + columns[clampi(index - 1, 0, last)].x)
	var after := 0.5 * (middle + columns[clampi(index + 1, 0, last)].x)
	var share := column - index
	return lerpf(lerpf(before, middle, share), lerpf(middle, after, share), share)


func _step(first: int, last: int, seconds: float) -> void:
	# The new speed is kept * speed + pull * (left + right) - spring * height, and it moves the height.
	# As matrices, that takes the interpreter half the time.
	var pull := pow(travel / spacing, 2.0) * seconds
	var spring := 2.0 * pull + stiffness * seconds
	var kept := 1.0 - damping * seconds
	var moved := Vector2(seconds, 1.0)
	var own := Transform2D(Vector2.RIGHT - spring * moved, kept * moved, Vector2.ZERO)
	var beside := Transform2D(pull * moved, Vector2.ZERO, Vector2.ZERO)
	var all := columns
	var before := all[first]  # a wall mirrors the column beside it
	var here := before
	for index in range(first, last):
		var after := all[index + 1]
		all[index] = own * here + beside * (before + after)
		before = here
		here = after
	all[last] = own * here + beside * (before + here)


# Holds the waves within HIGHEST, and stops them once they have been too low to see for a second.
func _check() -> void:
	var all := Array(columns)
	var peak := maxf(all.max().x, -all.min().x)
	if peak > HIGHEST:
		columns = Transform2D.IDENTITY.scaled(Vector2.ONE * HIGHEST / peak) * columns
	_quiet_checks = _quiet_checks + 1 if peak < 0.1 else 0
	if _quiet_checks >= 5:
		flatten()
