extends Node2D
## Walks the hero, and plants the banks.

const SPEED := 190.0

@onready var _water: ColorRect = $Water
@onready var _hero: CharacterBody2D = $Things/Hero


func _ready() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var taken: Array[Vector2] = []
	for attempt in 600:
		var spot := (Vector2(random.randf(), random.randf()) * _water.size).snappedf(4.0)
		var inland: float = -_water.distance_at(spot)
		var has_room := taken.all(func(other: Vector2) -> bool: return other.distance_to(spot) > 110.0)
		if inland > 8.0 and inland < 70.0 and has_room:
			taken.append(spot)
	var middle := 0.5 * _water.size
	taken.sort_custom(
		func(a: Vector2, b: Vector2) -> bool: return a.distance_to(middle) > b.distance_to(middle)
	)
	_hero.position = taken.pop_back() if taken else middle
	for spot in taken:
		var is_beach: bool = _water.distance_at(spot) > -24.0
		var prop: Sprite2D = ($Things/Stone if is_beach else $Things/Tree).duplicate()
		prop.position = spot
		prop.show()
		$Things.add_child(prop)


func _physics_process(_delta: float) -> void:
	var walk := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var is_wading: bool = _water.has_body(_hero)
	_hero.velocity = walk * SPEED * (0.6 if is_wading else 1.0)
	_hero.velocity += 0.3 * _water.flow_at(_hero.global_position)
	_hero.move_and_slide()
	_hero.position = _hero.position.clamp(Vector2.ZERO, _water.size)
	$Camera.position = _hero.position
	# The water hides the legs.
	$Things/Hero/Sprite.region_rect.size.y = 36.0 if is_wading else 48.0
	$Things/Hero/Sprite.offset.y = -0.5 * $Things/Hero/Sprite.region_rect.size.y
	if walk.x:
		$Things/Hero/Sprite.flip_h = walk.x < 0.0


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		_water.ring(_hero.global_position, 1.0)
	elif event.is_pressed() and not event.is_echo() and event.keycode == KEY_R:
		var look: ShaderMaterial = _water.material
		look.set_shader_parameter("rain", 0.0 if look.get_shader_parameter("rain") else 0.7)
