@tool
extends ColorRect
## Water that bodies splash into and float on. It needs no wiring: place it, and size it.
##
## While the game runs, it has its own copy of its material.

## A RigidBody2D or a CharacterBody2D has touched the water.
signal body_entered(body: Node2D)
## It has left the water, or the game.
signal body_exited(body: Node2D)

const Basin = preload("${name}_basin.gd")
const Surface = preload("${name}_surface.gd")
const Swimmer = preload("${name}_swimmer.gd")

## A Polygon2D, a CollisionPolygon2D or a TileMapLayer to fill, in place of this rectangle.
## Of a layer, it fills the pond that is nearest to this node's centre.
@export var shape: Node2D:
	set(value):
		shape = value
		_is_stale = true
		_stir()
## How far the surface has risen. At 0 it lies the material's horizon below the top of the shape.
@export_range(-1000.0, 1000.0, 0.1, "or_less", "or_greater", "suffix:px") var level := 0.0:
	set(value):
		level = value
		if _basin:
			_fill()

@export_group("Bodies")
## The bodies that it takes notice of.
@export_flags_2d_physics var collision_mask := 0xFFFFFFFF:
	set(value):
		collision_mask = value
		_is_stale = true
		_stir()
## The mass of a square of water 100 pixels across. What is lighter than that floats.
@export_range(0.0, 1000.0, 0.1, "exp") var density := ${density}:
	set(value):
		density = value
		_stir()
## How fast the water slows what is in it.
@export_range(0.0, 30.0, 0.1, "suffix:/s") var drag := ${drag}
## It carries rigid bodies to the right at this speed.
@export_range(-1000.0, 1000.0, 1.0, "suffix:px/s") var current := ${current}:
	set(value):
		current = value
		_stir()
## Scales the splashes and wakes of bodies.
@export_range(0.0, 4.0, 0.01) var splashiness := ${splashiness}

@export_group("Waves")
@export_range(20.0, 400.0, 1.0, "suffix:px/s") var wave_travel := ${wave_travel}
## How hard the surface springs back. More gives shorter, quicker waves.
@export_range(0.0, 200.0, 0.1) var stiffness := ${stiffness}
## How fast waves die away.
@export_range(0.2, 20.0, 0.01, "suffix:/s") var damping := ${damping}

var _basin: Basin
var _surface: Surface
var _look: ShaderMaterial
var _placed: Transform2D
var _is_stale := true
var _is_seen := true
var _swimmers: Dictionary[Node2D, Swimmer] = {}
var _area: Area2D
var _box: CollisionShape2D
var _notifier: VisibleOnScreenNotifier2D


func _init() -> void:
	set_notify_transform(true)
	resized.connect(reshape)
	if not Engine.is_editor_hint():
		_add_sensors()


func _ready() -> void:
	_refresh()
	if _notifier:  # a server draws nothing, so there it counts as seen
		RenderingServer.frame_post_draw.connect(_look_up, CONNECT_ONE_SHOT | CONNECT_DEFERRED)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		_refresh()


func _physics_process(delta: float) -> void:
	_refresh()
	if not _basin or delta <= 0.0:
		return
	if _is_seen:
		if _surface.waves.is_moving:
			_tune_waves()
		_surface.advance(delta)
	var is_busy := _is_seen
	if _swimmers:
		_surface.follow_look()
		for swimmer: Swimmer in _swimmers.values():
			if swimmer.body and swimmer.step(_basin, _surface, delta):
				(body_entered if swimmer.is_wet else body_exited).emit(swimmer.body)
			is_busy = is_busy or not swimmer.is_resting
	if not _is_seen and _surface.waves.is_moving:
		_surface.flatten()
	set_physics_process(is_busy)


func _draw() -> void:
	if not _basin:
		return
	RenderingServer.canvas_item_clear(get_canvas_item())  # the ColorRect's own rectangle
	draw_set_transform_matrix(get_global_transform().affine_inverse())
	for outline in _basin.outlines(_surface.rest):
		if Geometry2D.triangulate_polygon(outline):
			draw_colored_polygon(outline, color)


## The global y of the surface at a global x, as it is drawn.
func height_at(x: float) -> float:
	_refresh()
	return _surface.height_at(x)


## Pushes the surface down by about `strength` pixels at a global x, or up if that is negative.
func splash(x: float, strength: float) -> void:
	_refresh()
	if _is_seen and is_finite(x) and is_finite(strength):
		_tune_waves()
		_surface.splash(x, strength, 14.0)


## Whether a body is in the water now.
func has_body(body: Node2D) -> bool:
	return _swimmers.has(body) and _swimmers[body].is_wet


## Reads the shape again. Call it when you have changed the polygon or the tiles.
func reshape() -> void:
	_is_stale = true
	_refresh()


# Follows a change of the shape, of its place or of the material. In the editor, that is each tick.
func _refresh() -> void:
	if not is_inside_tree() or not material is ShaderMaterial:
		return
	if material != _look:
		_look = material.duplicate()
		_is_stale = true
		if Engine.is_editor_hint():  # the copy must not be saved
			RenderingServer.canvas_item_set_material(get_canvas_item(), _look.get_rid())
		else:
			material = _look
	# The copy's own horizon and world_space place the drawn line, so the game's are kept beside them.
	var horizon: Variant = _look.get_shader_parameter(&"horizon")
	if horizon != _look.get_meta(&"drawn_horizon", NAN):
		_look.set_meta(&"horizon", 16.0 if horizon == null else horizon)
		if not _look.has_meta(&"is_global"):
			_look.set_meta(&"is_global", _look.get_shader_parameter(&"world_space") == true)
	elif not _is_stale and _placed == get_global_transform():
		return
	_is_stale = false
	_placed = get_global_transform()
	_basin = Basin.new(self, shape if is_instance_valid(shape) else null)
	if not _surface or absf(_surface.width - _basin.bounds.size.x) > 0.1:
		_surface = Surface.new(_basin.bounds.size.x, _surface)
	_surface.left = _basin.bounds.position.x
	_fill()


func _fill() -> void:
	var bounds := _basin.bounds
	var top: float = 0.0 if _look.get_meta(&"is_global") else bounds.position.y
	_surface.rest = top + _look.get_meta(&"horizon") - level
	_look.set_meta(&"drawn_horizon", _surface.rest)
	_surface.show_in(_look)
	var spans: Array[Vector2i] = []
	for ends in _basin.stretches(_surface.rest):
		var span := Vector2i(((ends - Vector2.ONE * _surface.left) / _surface.waves.spacing).round())
		if span.x < span.y:
			spans.append(span)
	_surface.waves.set_spans(spans)
	_tune_waves()
	queue_redraw()
	if _area:
		var rise := maxf(bounds.position.y - _surface.rest, 0.0)
		_place_sensors(bounds.grow_side(SIDE_TOP, rise + Surface.Waves.HIGHEST))
		_stir()


func _tune_waves() -> void:
	_surface.waves.travel = clampf(wave_travel, 20.0, 400.0)
	_surface.waves.stiffness = clampf(stiffness, 0.0, 200.0)
	_surface.waves.damping = clampf(damping, 0.2, 20.0)


func _add_sensors() -> void:
	_area = Area2D.new()
	_area.collision_layer = 0
	_area.input_pickable = false
	_area.body_entered.connect(_track)
	_area.body_exited.connect(_forget)
	_box = CollisionShape2D.new()
	_box.shape = RectangleShape2D.new()
	_area.add_child(_box)
	_notifier = VisibleOnScreenNotifier2D.new()
	_notifier.screen_entered.connect(_look_up)
	_notifier.screen_exited.connect(_look_up)
	for sensor: Node2D in [_area, _notifier]:
		sensor.top_level = true
		add_child(sensor, false, INTERNAL_MODE_BACK)


func _place_sensors(reach: Rect2) -> void:
	_area.collision_mask = collision_mask
	_area.position = reach.get_center()
	_box.shape.set_deferred(&"size", reach.size)  # a body's signal may have moved the level
	_notifier.rect = reach.grow(Basin.HEADROOM)
	var inside := get_global_transform().affine_inverse() * reach
	for helper: Control in [get_node_or_null(^"LightMeter"), get_node_or_null(^"After")]:
		if helper:
			helper.set_begin(inside.position)
			helper.set_end(inside.end)


func _look_up() -> void:
	_is_seen = _notifier.is_on_screen()
	set_physics_process(true)


func _track(body: Node2D) -> void:
	if body is RigidBody2D or body is CharacterBody2D:
		_swimmers[body] = Swimmer.new(body, self)
		if body is RigidBody2D:
			body.sleeping_state_changed.connect(set_physics_process.bind(true))
		set_physics_process(true)


func _forget(body: Node2D) -> void:
	var was_wet := has_body(body)
	if _swimmers.has(body):
		_swimmers[body].body = null  # this may be the middle of a tick, which has yet to come to it
		_swimmers.erase(body)
		if body is RigidBody2D:
			body.sleeping_state_changed.disconnect(set_physics_process)
	if was_wet:
		body_exited.emit(body)


func _stir() -> void:
	for body in _swimmers:
		if body is RigidBody2D:
			body.sleeping = false
	set_physics_process(true)
