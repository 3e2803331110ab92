@tool
extends SubViewport
# The shelter's map: the height at which snow lands. It is drawn from twins of the level's meshes, in a world of their
# own, which is sheared so that the snow falls straight down.

const MOST_TEXELS := 2048  # a side. In a larger level, the map follows the camera
const STEPS := 32767.0
const PAUSE := 0.25  # seconds between two captures
const MARK := 0x534b  # starts the numbers in a saved map's first row

var _camera := Camera3D.new()
var _sheared := Node3D.new()
var _boxes: Dictionary[Node3D, AABB] = {}
var _values := {}
var _is_stale := true
var _pause := 0.0
var _settings := []
var _is_baked := false
var _is_window := false
var _middle := Vector2.ZERO  # where the camera was
var _image: Image


func _init() -> void:
	own_world_3d = true
	scaling_3d_mode = SCALING_3D_MODE_BILINEAR  # the project's upscaler would blur the digits
	scaling_3d_scale = 1.0
	mesh_lod_threshold = 0.0
	positional_shadow_atlas_size = 0
	render_target_update_mode = UPDATE_DISABLED
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.attributes = CameraAttributesPractical.new()
	_camera.rotation_degrees.x = -90.0
	add_child(_camera)
	add_child(_sheared)


func put_in(twin: Node3D, box: AABB) -> void:
	if not box.is_finite():
		box = AABB(twin.position, Vector3.ZERO)
	_sheared.add_child(twin)
	_boxes[twin] = box
	_is_stale = true


# For a twin that has changed within `box`.
func grow(twin: Node3D, box: AABB) -> void:
	_boxes[twin] = _boxes[twin].merge(box)
	_is_stale = true


func take_out(twin: Node3D) -> void:
	_boxes.erase(twin)
	twin.hide()
	twin.queue_free()
	_is_stale = true


func capture() -> void:
	_is_stale = true
	_pause = 0.0


# Gives the uniforms that read the map.
func update(slant: Vector2, texel: float, baked: Texture2D, eye: Vector3, delta: float) -> Dictionary:
	var settings := [slant, texel, baked]
	var middle := Vector2(eye.x, eye.z) - eye.y * slant
	_pause -= delta
	if settings != _settings:
		_settings = settings
		capture()
		_is_baked = baked and _read(baked)
	if _is_window and _middle.distance_to(middle) > MOST_TEXELS * texel / 8.0:
		_is_stale = true
	if _is_stale and _pause <= 0.0 and not _is_baked:
		_draw_map(slant, texel, middle)
	return _values


# The height at which snow lands, in line with a point. It is far below where there is nothing.
func landing_height(point: Vector3) -> float:
	var grid: Vector4 = _values.shelter_grid
	var scale: Vector3 = _values.shelter_scale
	var place: Vector2 = (Vector2(point.x - grid.x, point.z - grid.y) - point.y * _values.shelter_slant) / scale.z
	if not _fetched() or not Rect2(Vector2.ZERO, _image.get_size()).has_point(place):
		return -INF
	var color := _image.get_pixelv(place)
	var digits := ((Vector3(color.r8, color.g8, color.b8) - Vector3.ONE * 125.5) / 4.0).floor()
	return scale.x + scale.y * digits.dot(Vector3(1024.0, 32.0, 1.0))


# The map with its numbers in its first row, two bytes to a pixel.
func to_image() -> Image:
	if not _fetched():
		return null
	var grid: Vector4 = _values.shelter_grid
	var scale: Vector3 = _values.shelter_scale
	var slant: Vector2 = _values.shelter_slant
	var numbers := PackedFloat32Array([MARK, grid.x, grid.y, scale.x, scale.y, scale.z, slant.x, slant.y]).to_byte_array()
	var image: Image = _image.duplicate()
	for x in 16:
		image.set_pixel(x, 0, Color8(0, numbers[2 * x], numbers[2 * x + 1]))
	return image


func _fetched() -> bool:
	if _image or not _values:
		return _image != null
	if RenderingServer.viewport_get_update_mode(get_viewport_rid()) == RenderingServer.VIEWPORT_UPDATE_DISABLED:
		_image = get_texture().get_image()
	return _image != null


func _read(baked: Texture2D) -> bool:
	var image := baked.get_image()
	var bytes := PackedByteArray()
	for x in 16 if image and image.get_width() >= 16 and not image.is_compressed() else 0:
		bytes.append_array([image.get_pixel(x, 0).g8, image.get_pixel(x, 0).b8])
	var numbers := bytes.to_float32_array()
	if not numbers or numbers[0] != MARK:
		push_error("%s is not a map from `shaderkit snow`, imported as Lossless. The shelter is captured instead." % baked.resource_path)
		return false
	_image = image
	_is_window = false
	_values = {
		shelter_map = ImageTexture.create_from_image(image),  # the editor would compress a file that it saw used in 3D
		shelter_grid = Vector4(numbers[1], numbers[2], image.get_width(), image.get_height()),
		shelter_scale = Vector3(numbers[3], numbers[4], numbers[5]),
		shelter_slant = Vector2(numbers[6], numbers[7]),
	}
	return true


func _draw_map(slant: Vector2, texel: float, middle: Vector2) -> void:
	_sheared.transform = Transform3D(Vector3.RIGHT, Vector3(-slant.x, 1.0, -slant.y), Vector3.BACK, Vector3.ZERO)
	_middle = middle
	var whole := AABB()
	var shear := _sheared.transform
	for box: AABB in _boxes.values():
		whole = whole.merge(shear * box) if whole else shear * box

	# Texels lie on one grid wherever the map does, so that a new capture moves no edge.
	var low := (Vector2(whole.position.x, whole.position.z) / texel).floor() - Vector2(2.0, 2.0)
	var high := (Vector2(whole.end.x, whole.end.z) / texel).ceil() + Vector2(2.0, 2.0)
	var texels := (high - low).clampf(16.0, MOST_TEXELS)
	_is_window = (high - low).x > MOST_TEXELS or (high - low).y > MOST_TEXELS
	var corner := ((middle / texel - texels / 2.0).floor().min(high - texels).max(low)) * texel
	var lowest := whole.position.y - 1.0  # with room for what a shader moves
	var rise := whole.size.y + 2.0

	size = texels
	_camera.position = Vector3(corner.x + texels.x * texel / 2.0, lowest + rise + 1.0, corner.y + texels.y * texel / 2.0)
	_camera.set_orthogonal(texels.y * texel, 0.5, rise + 2.0)
	render_target_update_mode = UPDATE_ONCE
	_values = {
		shelter_map = get_texture(),
		shelter_grid = Vector4(corner.x, corner.y, texels.x, texels.y),
		shelter_scale = Vector3(lowest, rise / STEPS, texel),
		shelter_slant = slant,
	}
	_is_stale = false
	_pause = PAUSE
	_image = null
