extends RefCounted
## A body that is in or near the water: it splashes, leaves a wake and, if it is rigid, floats.

const Basin = preload("${name}_basin.gd")
const Surface = preload("${name}_surface.gd")

const MOST_LIFT := 4.0  # times its weight, or a big body of the default mass would shoot out
const REVIEW_SECONDS := 0.1

var body: PhysicsBody2D
var is_wet := false
var is_resting := false

var _pool: Node  # which has the settings
var _rigid: RigidBody2D
var _centre := Vector2.ZERO
var _half := Vector2.ZERO  # of the box around its shapes
var _area := 0.0  # in squares of 100 pixels
var _turn_between_faces := 0.0  # on which it can float. A ball has none
var _turn_to_face := 0.0
var _last_heights := Vector2.ZERO
var _until_review := 0.0
var _reviews := 0
var _reviewed_at := 0.0
var _mass := 1.0
var _inertia := 1.0
var _lift := Vector2.ZERO  # when it is all under water
var _drag := 0.0
var _current := Vector2.ZERO


func _init(of: PhysicsBody2D, pool: Node) -> void:
	body = of
	_pool = pool
	_rigid = of as RigidBody2D
	_measure()


func _measure() -> void:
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
	_area *= absf(body.global_transform.determinant())
	_turn_between_faces = 0.0
	if not is_ball:
		_turn_between_faces = PI / 2.0 if absf(log(_half.aspect())) < 0.3 else PI
		_turn_to_face = PI / 2.0 if _half.y > _half.x else 0.0


## Gives whether the body has just entered or left the water.
func step(basin: Basin, surface: Surface, seconds: float) -> bool:
	var placed := body.global_transform
	var place := placed * _centre
	var reach := placed.x.abs() * _half.x + placed.y.abs() * _half.y
	var span := 0.6 * reach.x
	var heights := surface.heights_under(place.x - span, place.x + span)
	var sunk := place.y + reach.y - 0.5 * (heights.x + heights.y)

	# It has to be clear of the surface to be out, or each ripple would make it enter again.
	var was_wet := is_wet
	is_wet = sunk > (-4.0 if was_wet else 0.0)
	_until_review -= seconds
	if is_wet and (_until_review < 0.001 or not was_wet):
		is_wet = basin.holds(place + Vector2(0.0, clampf(reach.y - sunk, 0.0, reach.y)))
		if is_wet:
			_review()
			if was_wet:
				_leave_wake(surface, place, reach, sunk)
			_reviewed_at = place.x
	if is_wet != was_wet:
		_cross(surface, place.x, reach.x, sunk, seconds)
	if not _rigid:
		return is_wet != was_wet

	var share := clampf(0.5 * sunk / reach.y, 0.0, 1.0)
	is_resting = _rigid.sleeping and is_wet == was_wet
	if is_resting and is_wet and share < 1.0:
		is_resting = heights.distance_squared_to(_last_heights) < 0.01
	if is_wet and not is_resting:
		_last_heights = heights
		_float(share, reach, placed.x.angle() - atan2(heights.y - heights.x, 2.0 * span), seconds)
	return is_wet != was_wet


# Looks up what seldom changes.
func _review() -> void:
	_until_review = REVIEW_SECONDS
	_reviews += 1
	if _reviews % 4 == 0:
		_measure()
	_current = Vector2(_pool.current, 0.0)
	if _rigid:
		_mass = _rigid.mass
		_inertia = _rigid.inertia if _rigid.inertia else _mass * _half.length_squared() / 3.0
		var displaced := minf(_pool.density * _area, MOST_LIFT * _mass)
		_lift = -displaced * _rigid.get_gravity()
		_drag = _pool.drag * maxf(0.5 * displaced / _mass, 0.5)  # a light body is slowed more


func _leave_wake(surface: Surface, place: Vector2, reach: Vector2, sunk: float) -> void:
	var speed := (place.x - _reviewed_at) / REVIEW_SECONDS - _current.x
	if absf(speed) > 24.0:
		var bow: float = minf(absf(speed) / 60.0, 5.0) * _pool.splashiness
		bow *= exp(-maxf(sunk - 2.0 * reach.y, 0.0) / 40.0) * minf(sunk / 16.0, 1.0)
		if bow > 0.4:
			surface.waves.splash(place.x - surface.left + signf(speed) * reach.x, -bow, 40.0)


func _cross(surface: Surface, x: float, radius: float, sunk: float, seconds: float) -> void:
	var velocity: Vector2 = _rigid.linear_velocity if _rigid else body.velocity
	var speed := absf(velocity.y) + 0.2 * absf(velocity.x)
	if absf(sunk) < 3.0 * speed * seconds + 4.0:  # it went through the surface, and not a side
		var depth: float = _pool.splashiness * speed * sqrt(radius) / (100.0 if is_wet else -250.0)
		surface.splash(x, minf(depth, 2.0 * radius), radius)


func _float(share: float, reach: Vector2, lean: float, seconds: float) -> void:
	var slip := _current - _rigid.linear_velocity
	var drag := _drag * (1.0 + slip.length() / 400.0) * minf(2.0 * share, 1.0)
	var grip := (1.0 - exp(-drag * seconds)) / seconds
	var force := grip * _mass * slip + share * _lift
	var torque := -grip * _inertia * _rigid.angular_velocity
	if _turn_between_faces and share < 1.0:
		# The water under each end turns its nearest broad face to the surface.
		var righting := -_lift.y * reach.x * reach.x / (6.0 * reach.y) * minf(8.0 * share, 1.0)
		lean += _turn_to_face
		lean -= snappedf(lean, _turn_between_faces)
		torque -= lean * minf(righting, 0.25 * _inertia / (seconds * seconds))
	if _rigid.custom_integrator:  # which ignores forces
		_rigid.apply_central_impulse(force * seconds)
		_rigid.apply_torque_impulse(torque * seconds)
	else:
		_rigid.apply_central_force(force)
		_rigid.apply_torque(torque)
