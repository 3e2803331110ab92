@tool
extends RefCounted
# Gives each of the game's materials the coat that fits it, and keeps the values of all coats up to date.

const Shaders = preload("${name}_shaders.gd")

const PREFIX := "${prefix}_"  # of the uniforms in ${name}.gdshaderinc
const HEIGHT := &"height"
const SKINNED := 1  # no object has this ID


# What a coat must repeat of the material beneath. Materials that need the same share one.
class Recipe:
	var shader: Shader  # null for what stays bare
	var height_shader: Shader  # null for what gives no shelter
	var values := {}
	var priority := Material.RENDER_PRIORITY_MIN  # before the game's own transparent things
	var leader: ShaderMaterial  # the game's, if the coat runs its shader and so needs its values
	var includer: ShaderMaterial  # the game's, if it includes ours and so needs our values
	var instance_uniforms: Array[String] = []
	var is_lit := true


var material: ShaderMaterial
var nothing := ShaderMaterial.new()
var is_on := false

var _shaders: Shaders
var _names: Array[String] = []
var _values := {}
var _read: Dictionary[Material, Recipe] = {}
var _recipes := {}  # weak references, as are the coats
var _coats := {}
var _takers := {}  # by the ID of each material that is given the values, its prefix
var _followers: Dictionary[int, Recipe] = {}  # by the coat's ID


func _init(look: ShaderMaterial, shaders: Shaders) -> void:
	material = look
	_shaders = shaders
	nothing.shader = _shaders.nothing
	for uniform: Dictionary in _shaders.look_uniforms():
		_names.append(uniform.name)
	follow_materials()


# How far the snowfall's line runs along x and z for each metre up.
func slant() -> Vector2:
	var toward: Vector3 = _values.snow_direction
	var across := Vector2(toward.x, toward.z)
	return across / maxf(toward.y, 0.364 * across.length() + 1e-6)


func share(values: Dictionary) -> void:
	for key: String in values:
		if not _values.has(key) or not is_same(_values[key], values[key]):
			_values[key] = values[key]
			for id: int in _takers:
				_pass_on(instance_from_id(id), key)


# Takes over what has been tuned or animated, in our material and in those whose shaders the coats run.
func follow_materials() -> void:
	var look := {}
	for key in _names:
		var value: Variant = material.get_shader_parameter(key)
		look[key] = value if value != null else RenderingServer.shader_get_parameter_default(material.shader.get_rid(), key)
	share(look)
	for id: int in _followers:
		_follow(instance_from_id(id), _followers[id])


# Has a material that includes ${name}.gdshaderinc given the values. They go to the server, and so are never saved.
func supply(taker: ShaderMaterial, prefix := PREFIX) -> void:
	if not _takers.has(taker.get_instance_id()):
		_takers[taker.get_instance_id()] = prefix
		for key: String in _values:
			_pass_on(taker, key)


# Makes the next look at each material a fresh one, and drops what nothing uses any more.
func forget() -> void:
	_read.clear()
	for weak: Dictionary in [_recipes, _coats]:
		for key: Variant in weak.keys():
			if not weak[key].get_ref():
				weak.erase(key)
	for id: int in _takers.keys() + _followers.keys():
		if not is_instance_id_valid(id):
			_takers.erase(id)
			_followers.erase(id)


func recipe(base: Material) -> Recipe:
	if not _read.has(base):
		var fresh := _of_shader(base) if base is ShaderMaterial and base.shader else _of_standard(base as BaseMaterial3D)
		var key := [fresh.shader, fresh.height_shader, fresh.values, fresh.priority, fresh.leader, fresh.includer, fresh.is_lit]
		_read[base] = _kept(_recipes, key) if _kept(_recipes, key) else _keep(_recipes, key, fresh)
	return _read[base]


# `above` is drawn after it. A coat with an `anchor_id` has a pattern of its own, and a SKINNED one has none.
func coat(wanted: Recipe, above: Material, anchor_id: int, showing: float) -> Material:
	if not wanted.shader:
		return nothing
	var key := [wanted.get_instance_id(), above.get_instance_id() if above else 0, anchor_id, showing]
	var made: Material = _kept(_coats, key)
	if not made:
		made = _keep(_coats, key, _made(wanted, wanted.shader))
		made.render_priority = wanted.priority
		made.next_pass = above
		_give(made, _takers[made.get_instance_id()] + "level_share", showing)
		if anchor_id == SKINNED:
			anchor([made], Transform3D().scaled(Vector3.ZERO))
	return made


# What draws a surface's height in the shelter's map. What is unlit and casts no shadow is taken for a sky.
func height_coat(wanted: Recipe, casts_shadows: bool) -> Material:
	if not wanted.height_shader or not (wanted.is_lit or casts_shadows):
		return nothing
	var made: Material = _kept(_coats, wanted.get_instance_id())
	return made if made else _keep(_coats, wanted.get_instance_id(), _made(wanted, wanted.height_shader))


# `to_rest` takes a point from where it is to where it lies in the pattern.
func anchor(coats: Array[Material], to_rest: Transform3D) -> void:
	var rows := to_rest.basis.transposed()
	for one in coats:
		for axis in 3:
			var row := Vector4(rows[axis].x, rows[axis].y, rows[axis].z, to_rest.origin[axis])
			_give(one, _takers.get(one.get_instance_id(), "") + "rest_" + "xyz"[axis], row)


func _of_standard(base: BaseMaterial3D) -> Recipe:
	var made := Recipe.new()
	if not base:
		made.shader = _shaders.plain(BaseMaterial3D.CULL_BACK, true)
		made.height_shader = _shaders.height
		return made
	var is_elsewhere := base.billboard_mode or base.fixed_size or base.no_depth_test or base.use_point_size
	if is_elsewhere or base.blend_mode != BaseMaterial3D.BLEND_MODE_MIX:
		return made
	made.is_lit = base.shading_mode != BaseMaterial3D.SHADING_MODE_UNSHADED
	made.height_shader = _shaders.height
	var is_blended := base.transparency in [BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS]
	if is_blended and base.albedo_color.a < 1.0 or base.refraction_enabled or base.grow and base.grow_amount:
		return made  # glass and water give shelter, and stay clear
	if base.transparency and (base.uv1_triplanar if base.albedo_texture else base.vertex_color_use_as_albedo):
		return made  # its holes are not in a texture's UVs
	if base.transparency:
		var level := base.alpha_scissor_threshold if base.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR else 0.5
		made.values = {
			cutout_map = base.albedo_texture,
			cutout_uv = Vector4(base.uv1_scale.x, base.uv1_scale.y, base.uv1_offset.x, base.uv1_offset.y),
			cutout_level = level / maxf(base.albedo_color.a, 0.001),
		}
	if is_blended:
		made.priority = mini(base.render_priority + 1, Material.RENDER_PRIORITY_MAX)
	var sampling := ""
	if base.transparency:
		sampling = "repeat_%s, filter_%s_mipmap" % ["enable" if base.texture_repeat else "disable", ["nearest", "linear"][base.texture_filter % 2]]
	var fade := Vector2(base.distance_fade_min_distance, base.distance_fade_max_distance)
	made.shader = _shaders.plain(base.cull_mode, made.is_lit, sampling, fade if base.distance_fade_mode else Vector2.ZERO)
	return made


func _of_shader(base: ShaderMaterial) -> Recipe:
	var made := Recipe.new()
	var found := _shaders.examine(base.shader)
	made.includer = base if found.includes_ours else null
	made.instance_uniforms = found.instance_uniforms
	made.shader = found.coat
	made.height_shader = found.height
	made.is_lit = found.is_lit
	made.leader = base if found.is_derived else null
	if found.is_blended:
		made.priority = mini(base.render_priority + 1, Material.RENDER_PRIORITY_MAX)
	return made


func _made(wanted: Recipe, shader: Shader) -> ShaderMaterial:
	var made := ShaderMaterial.new()
	made.shader = shader
	made.set_meta(HEIGHT, true if shader == wanted.height_shader else null)
	for key: String in wanted.values:
		made.set_shader_parameter(key, wanted.values[key])
	supply(made, PREFIX if wanted.leader or shader == _shaders.height else "")
	if wanted.leader:
		_followers[made.get_instance_id()] = wanted
		_follow(made, wanted)
	return made


func _follow(one: ShaderMaterial, wanted: Recipe) -> void:
	for key: String in _shaders.examine(wanted.leader.shader).uniforms if one and wanted.leader.shader else []:
		var value: Variant = wanted.leader.get_shader_parameter(key)
		if not is_same(value, one.get_shader_parameter(key)):
			one.set_shader_parameter(key, value)


func _pass_on(taker: Material, key: String) -> void:
	if taker and not (key == "shelter_map" and taker.has_meta(HEIGHT)):  # nothing may read the map that it draws to
		_give(taker, _takers[taker.get_instance_id()] + key, _values[key])


static func _give(taker: Material, key: StringName, value: Variant) -> void:
	RenderingServer.material_set_param(taker.get_rid(), key, value.get_rid() if value is Texture else value)


static func _kept(weak: Dictionary, key: Variant) -> Variant:
	return weak[key].get_ref() if weak.has(key) else null


static func _keep(weak: Dictionary, key: Variant, made: RefCounted) -> Variant:
	weak[key] = weakref(made)
	return made
