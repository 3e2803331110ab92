extends Node2D
## Runs, jumps and swims the hero. The water moves rigid bodies, and leaves a character to its game.

const GRAVITY := 1400.0

@onready var _water: ColorRect = $Water
@onready var _hero: CharacterBody2D = $Hero


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var depth: float = _hero.global_position.y - _water.height_at(_hero.global_position.x)
	var is_swimming: bool = _water.has_body(_hero) and depth > -6.0
	if is_swimming:
		var stroke := 190.0 * keys - Vector2(0.0, clampf(6.0 * depth - 12.0, -60.0, 70.0))
		_hero.velocity = _hero.velocity.lerp(stroke, 1.0 - exp(-4.5 * delta))
	else:
		_hero.velocity.x = move_toward(_hero.velocity.x, 280.0 * signf(keys.x), 1800.0 * delta)
		_hero.velocity.y += GRAVITY * delta
	var can_jump := _hero.is_on_floor() or (is_swimming and depth < 24.0)
	if can_jump and Input.is_action_just_pressed("ui_accept"):
		_hero.velocity.y = -640.0
	_hero.move_and_slide()
	_hero.position.x = clampf(_hero.position.x, 80.0, 1200.0)
	if keys.x:
		$Hero/Sprite.flip_h = keys.x < 0.0
	for index in _hero.get_slide_collision_count():
		var hit := _hero.get_slide_collision(index)
		if hit.get_collider() is RigidBody2D:
			hit.get_collider().apply_central_impulse(-600.0 * delta * hit.get_normal())

	var rise := Input.get_axis("ui_page_down", "ui_page_up")
	if rise:
		_water.level = clampf(_water.level + 60.0 * rise * delta, -200.0, 20.0)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event.keycode == KEY_C:
		var crate: RigidBody2D = $Crate.duplicate()
		crate.position = Vector2(randf_range(300.0, 980.0), 40.0)
		crate.linear_velocity = Vector2.ZERO
		add_child(crate)
		move_child(crate, _water.get_index())
	elif event.keycode == KEY_R:
		var look: ShaderMaterial = _water.material
		look.set_shader_parameter("rain", 0.0 if look.get_shader_parameter("rain") else 0.7)
