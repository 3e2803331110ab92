extends RefCounted
## The water's surface, in global coordinates: the shader's own waves, and the simulated ones.

const Waves = preload("${name}_waves.gd")

const HOUR := 3600.0  # the shader's manual time loops after this
const MOST_SPLASHES := 16
const SPLASH_SECONDS := 1.2

var waves: Waves
var left: float
var width: float
## The y of the water at rest.
var rest := 0.0

var _time := 0.0
var _level := 0.0  # with the tide
var _swell := 0.0
var _chop := 0.0
var _frequency := 0.0
var _phases := Vector3.ZERO
var _look: ShaderMaterial
var _splashes: Array[Color] = []  # as the shader reads them
var _wave_map := ImageTexture.new()
var _splash_map := ImageTexture.new()


## It takes over the waves of the `old` surface, if a pool has changed its width.
func _init(pixels: float, old: RefCounted) -> void:
	width = maxf(pixels, Waves.SPACING)
	waves = Waves.new(width)
	if old:
		for index in mini(waves.columns.size(), old.waves.columns.size()):
			waves.columns[index] = old.waves.columns[index]
		waves.is_moving = old.waves.is_moving
		_time = old._time
	_wave_map.set_image(_wave_image())
	_splash_map.set_image(Image.create_empty(MOST_SPLASHES, 1, false, Image.FORMAT_RGBAF))


## Makes a material draw this surface.
func show_in(look: ShaderMaterial) -> void:
	_look = look
	look.set_shader_parameter(&"world_space", true)
	look.set_shader_parameter(&"horizon", rest)
	look.set_shader_parameter(&"use_manual_time", true)
	look.set_shader_parameter(&"wave_grid", Vector4(left, width, waves.columns.size(), 1.0))
	look.set_shader_parameter(&"waves", _wave_map)
	look.set_shader_parameter(&"splashes", _splash_map)
	look.set_shader_parameter(&"splash_count", _splashes.size())
	follow_look()


func advance(seconds: float) -> void:
	_time = fmod(_time + seconds, HOUR)
	_look.set_shader_parameter(&"manual_time", _time)
	if waves.is_moving:
		waves.advance(seconds)
		_wave_map.update(_wave_image())
	if _splashes:
		_age_splashes(seconds)


func flatten() -> void:
	waves.flatten()
	_wave_map.update(_wave_image())
	_age_splashes(SPLASH_SECONDS)


## Works out the shader's own waves for this moment, since a game may change them at any time.
func follow_look() -> void:
	var speed := _number(&"wave_speed")
	_phases = Vector3(_angle(speed), _angle(-0.8 * speed), _angle(1.9 * speed))
	_level = rest + _number(&"tides_magnitude") * sin(_angle(_number(&"tides_speed")))
	_swell = _number(&"wave_magnitude")
	_chop = _number(&"noise_wave")
	_frequency = 0.01 * _number(&"wave_frequency")


## The drawn edge.
func height_at(x: float) -> float:
	follow_look()
	var grid := _number(&"pixel_size")
	if grid > 0.0:
		x = (floorf(x / grid) + 0.5) * grid
	var angle := _frequency * x
	var y := _level + _swell * sin(angle + _phases.x) + waves.height_at(x - left)
	y += _chop * (0.6 * sin(2.3 * angle + _phases.y) + 0.4 * sin(4.9 * angle + _phases.z))
	return roundf(y / grid) * grid if grid > 0.0 else y


## The surface at two places as a body feels it, which is without the chop.
func heights_under(first: float, second: float) -> Vector2:
	var columns := waves.columns
	var along := Vector2(first - left, second - left) / waves.spacing
	var at := Vector2i(along).clampi(0, columns.size() - 1)
	return Vector2(
		_level + _swell * sin(_frequency * first + _phases.x) + columns[at.x].x,
		_level + _swell * sin(_frequency * second + _phases.x) + columns[at.y].x
	)


## Makes waves, and droplets too if it is deep enough. `radius` is that of what fell in.
func splash(x: float, depth: float, radius: float) -> void:
	waves.splash(x - left, depth, 2.0 * radius + 20.0)
	var force := minf(absf(depth) / 30.0, 1.0)
	if force > 0.1 and x >= left and x <= left + width:
		_splashes.push_front(Color((x - left) / width, 0.0, force, minf(radius / 200.0, 1.0)))
		_splashes.resize(mini(_splashes.size(), MOST_SPLASHES))


func _age_splashes(seconds: float) -> void:
	for index in _splashes.size():
		_splashes[index].g += seconds / SPLASH_SECONDS
	while _splashes and _splashes[-1].g >= 1.0:
		_splashes.pop_back()
	var texels := PackedColorArray(_splashes)
	texels.resize(MOST_SPLASHES)
	var bytes := texels.to_byte_array()
	_splash_map.update(Image.create_from_data(MOST_SPLASHES, 1, false, Image.FORMAT_RGBAF, bytes))
	_look.set_shader_parameter(&"splash_count", _splashes.size())


func _wave_image() -> Image:
	var bytes := waves.columns.to_byte_array()
	var image := Image.create_from_data(waves.columns.size(), 1, false, Image.FORMAT_RGF, bytes)
	image.convert(Image.FORMAT_RH)  # phones and browsers cannot filter 32-bit floats
	return image


# As the shader does, this rounds a speed to whole cycles in an hour.
func _angle(speed: float) -> float:
	return signf(speed) * TAU * maxf(roundf(absf(speed) * HOUR / TAU), 1.0) * _time / HOUR


func _number(parameter: StringName) -> float:
	var value: Variant = _look.get_shader_parameter(parameter)
	if value == null:
		value = RenderingServer.shader_get_parameter_default(_look.shader.get_rid(), parameter)
	return value if value else 0.0
