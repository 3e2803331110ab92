extends RefCounted
## A body that is in or near the water: it splashes, leaves a wake and, if it is rigid, floats.

const Basin = preload("${name}_basin.gd")
const Surface = preload("${name}_surface.gd")

const MOST_LIFT := 4.0  # times its weight, or a big body of the default mass would shoot out
const WAKE_SECONDS := 0.1

var body: PhysicsBody2D
var is_wet := false
var is_resting := false

var _rigid: RigidBody2D
var _centre := Vector2.ZERO
var _half := Vector2.ZERO  # of the box around its shapes
var _area := 0.0  # in squares of 100 pixels
var _turn_between_faces := 0.0  # on which it can float. A ball has none
var _last_place: Vector2
var _last_surface := Vector2.ZERO
var _until_wake := 0.0


func _init(of: PhysicsBody2D) -> void:
	body = of
	_rigid = of as RigidBody2D
	var boxes: Array[Rect2] = []
	var is_ball := true
	for holder in body.get_shape_owners():
		if not body.is_shape_owner_disabled(holder):
			for index in body.shape_owner_get_shape_count(holder):
				var shape := body.shape_owner_get_shape(holder, index)
				boxes.append(body.shape_owner_get_transform(holder) * shape.get_rect())
				is_ball = shape is CircleShape2D and boxes.size() == 1
	if boxes:
		var box: Rect2 = boxes.reduce(func(all: Rect2, one: Rect2) -> Rect2: return all.merge(one))
		_centre = box.get_center()
		_half = 0.5 * box.size
	_half = _half.max(Vector2(2.0, 2.0))
	_area = (PI if is_ball else 4.0) * _half.x * _half.y / 10000.0
	if not is_ball:
		_turn_between_faces = PI / 2.0 if absf(log(_half.aspect())) < 0.3 else PI
	_last_place = body.global_transform * _centre


## `pool` has the settings. Gives whether the body has just entered or left the water.
func step(pool: Node, basin: Basin, surface: Surface, seconds: float) -> bool:
	var placed := body.global_transform
	var place := placed * _centre
	var reach := placed.x.abs() * _half.x + placed.y.abs() * _half.y
	var heights := surface.heights_under(place.x - 0.6 * reach.x, place.x + 0.6 * reach.x)
	var sunk := place.y + reach.y - 0.5 * (heights.x + heights.y)
	var velocity := _rigid.linear_velocity if _rigid else (place - _last_place) / seconds
	_last_place = place

	# It has to be clear of the surface to be out, or each ripple would make it enter again.
	var was_wet := is_wet
	is_wet = sunk > (-4.0 if was_wet else 0.0)
	if is_wet:
		is_wet = basin.holds(Vector2(place.x, place.y + clampf(reach.y - sunk, 0.0, reach.y)))
	if is_wet != was_wet:
		_cross(pool, surface, reach, sunk, seconds)
	if not is_wet:
		is_resting = _rigid and _rigid.sleeping
		return was_wet

	_until_wake -= seconds
	if _until_wake < 0.001:
		_until_wake = WAKE_SECONDS
		var speed: float = velocity.x - pool.current
		var bow: float = minf(absf(speed) / 60.0, 5.0) * pool.splashiness
		bow *= exp(-maxf(sunk - 2.0 * reach.y, 0.0) / 40.0) * minf(sunk / 16.0, 1.0)
		if bow > 0.4:
			surface.waves.splash(place.x - surface.left + signf(speed) * reach.x, -bow, 40.0)

	if _rigid:
		var share := clampf(sunk / (2.0 * reach.y), 0.0, 1.0)
		var is_held := share == 1.0 or heights.distance_squared_to(_last_surface) < 0.01
		is_resting = is_held and was_wet and _rigid.sleeping
		if not is_resting:
			_last_surface = heights
			_float(pool, share, reach, (heights.y - heights.x) / (1.2 * reach.x), seconds)
	return not was_wet


func _cross(pool: Node, surface: Surface, reach: Vector2, sunk: float, seconds: float) -> void:
	var velocity: Vector2 = _rigid.linear_velocity if _rigid else body.velocity
	var speed := absf(velocity.y) + 0.2 * absf(velocity.x)
	if absf(sunk) < 3.0 * speed * seconds + 4.0:  # it went through the surface, and not a side
		var depth: float = pool.splashiness * speed * sqrt(reach.x) / (100.0 if is_wet else -250.0)
		surface.splash(_last_place.x, minf(depth, 2.0 * reach.x), reach.x)


func _float(pool: Node, share: float, reach: Vector2, slope: float, seconds: float) -> void:
	var mass := _rigid.mass
	var gravity := _rigid.get_gravity()
	var lift := minf(pool.density * _area, MOST_LIFT * mass)
	var grip := mass * (1.0 - exp(-pool.drag * minf(2.0 * share, 1.0) * seconds)) / seconds
	var force := grip * (Vector2(pool.current, 0.0) - _rigid.linear_velocity)
	force -= gravity * lift * share
	var inertia := _rigid.inertia if _rigid.inertia else mass * _half.length_squared() / 3.0
	var torque := -grip * _rigid.angular_velocity * inertia / mass
	if _turn_between_faces and share < 1.0:
		# The water under each end turns its nearest broad face to the surface.
		var lean := _rigid.global_rotation - atan(slope) + (PI / 2.0 if _half.y > _half.x else 0.0)
		var righting := lift * gravity.y * reach.x * reach.x / (6.0 * reach.y)
		righting = minf(righting * minf(8.0 * share, 1.0), 0.25 * inertia / (seconds * seconds))
		torque -= righting * (lean - snappedf(lean, _turn_between_faces))
	if _rigid.custom_integrator:  # which ignores forces
		_rigid.apply_central_impulse(force * seconds)
		_rigid.apply_torque_impulse(torque * seconds)
	else:
		_rigid.apply_central_force(force)
		_rigid.apply_torque(torque)
