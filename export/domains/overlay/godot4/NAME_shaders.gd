@tool
extends RefCounted
# The coats' shaders. Most are ${name}.gdshader with another render mode. Where a game's shader moves its vertices
# or cuts holes, the coat is that same shader with another ending, since nothing else would fit it.

const LIBRARY = preload("${name}.gdshaderinc")

const CULLS := ["cull_back", "cull_front", "cull_disabled"]
const MOVES := r"\b(VERTEX|POSITION|DEPTH|PROJECTION_MATRIX)\b[\w.\[\] ]*[-+*/]?=(?!=)|\b(in)?out\b[\s\S]*void\s+vertex"
const CUTS := r"\b(discard|ALPHA_SCISSOR_THRESHOLD|ALPHA_HASH_SCALE|depth_prepass_alpha)\b"
const CLEAR := r"\b(ALPHA|hint_screen_texture|hint_depth_texture)\b"
const ELSEWHERE := r"\b(blend_add|blend_sub|blend_mul|depth_test_disabled|wireframe|MODELVIEW_MATRIX\b[\w.\[\] ]*[-+*/]?=(?!=))"
# What a coat must not take from the game's shader. Writing these would change how Godot draws it, so they become locals.
const MUTED := {
	ALPHA = "float %s = 1.0;",
	ALPHA_SCISSOR_THRESHOLD = "float %s = 0.5;",
	ALPHA_HASH_SCALE = "float %s = 1.0;",
	ALPHA_ANTIALIASING_EDGE = "float %s = 0.0;",
	NORMAL_MAP = "vec3 %s = vec3(0.5, 0.5, 1.0);",
	EMISSION = "vec3 %s = vec3(0.0);",
	BACKLIGHT = "vec3 %s = vec3(0.0);",
}
const COAT_ENDING := "
	${Prefix}Coat ${prefix}_coat = ${prefix}_at(VERTEX, NORMAL, INV_VIEW_MATRIX);
	if (${prefix}_coat.alpha <= 0.0 || ${prefix}_ALPHA < ${prefix}_ALPHA_SCISSOR_THRESHOLD) { discard; }
	ALBEDO = %s;
	NORMAL = ${prefix}_coat.normal;
	ROUGHNESS = 1.0 - ${prefix}_coat.smoothness;
	METALLIC = 0.0;
	SPECULAR = 0.5;
	AO = 1.0 / max(${prefix}_coat.albedo.g, 1.0);
	AO_LIGHT_AFFECT = 0.0;
	ALPHA = ${prefix}_coat.alpha;
"
const HEIGHT_ENDING := "
	if (${prefix}_ALPHA < ${prefix}_ALPHA_SCISSOR_THRESHOLD) { discard; }
	ALBEDO = ${prefix}_stored_height((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y);
"


class Findings:
	var code: String
	var coat: Shader
	var height: Shader
	var uniforms: Array[String] = []
	var instance_uniforms: Array[String] = []
	var includes_ours := false
	var is_derived := false
	var is_blended := false
	var is_lit := true


var height: Shader = preload("${name}_height.gdshader")
var nothing := _shader("shader_type spatial; render_mode unshaded; void vertex() { VERTEX = vec3(0.0); }")
var own: Shader

var _plain := {}
var _examined: Dictionary[int, Findings] = {}


func _init(shader: Shader) -> void:
	own = shader


# Those that the material holds, and not those that the node sets.
func look_uniforms() -> Array:
	var all := own.get_shader_uniform_list(true)
	var ours := all.slice(0, all.find_custom(func(one: Dictionary) -> bool: return one.name == "Set_by_the_node"))
	return ours.filter(func(one: Dictionary) -> bool: return one.type != TYPE_NIL)


# `fade` has the distances at which the material beneath is gone, and at which it is whole.
func plain(cull: int, is_lit: bool, sampling := "", fade := Vector2.ZERO) -> Shader:
	var key := [cull, is_lit, sampling, fade]
	if not _plain.has(key):
		var code := own.code.replace("cull_back", CULLS[cull])
		if not is_lit:
			code = code.replace("render_mode ", "render_mode unshaded, ").replace("shaded(coat.albedo)", "coat.albedo")
		if sampling:
			code = _sub(code, r"(cutout_map : \w+, )[^;]*", "$1" + sampling)
		if fade.x != fade.y:
			var shown := "smoothstep(0.0, 1.0, (length(VERTEX) - %f) / %f)" % [fade.x, fade.y - fade.x]
			code = code.replace("ALPHA = coat.alpha", "ALPHA = coat.alpha * " + shown)
		_plain[key] = own if code == own.code else _shader(code)
	return _plain[key]


func examine(theirs: Shader) -> Findings:
	var id := theirs.get_instance_id()
	if not _examined.has(id) or _examined[id].code != theirs.code:
		_examined[id] = _findings(theirs)
	return _examined[id]


func _findings(theirs: Shader) -> Findings:
	var found := Findings.new()
	found.code = theirs.code
	for uniform: Dictionary in RenderingServer.get_shader_parameter_list(theirs.get_rid()):
		found.includes_ours = found.includes_ours or uniform.name == "${prefix}_level_amount"
		if uniform.type != TYPE_NIL and not uniform.name.begins_with("${prefix}_"):
			found.uniforms.append(uniform.name)
	# The server has it with its includes and macros worked in, and with marks where they were.
	var code := _sub(RenderingServer.shader_get_code(theirs.get_rid()), r"@@[<>].*", "")
	if theirs.get_mode() != Shader.MODE_SPATIAL or _has(code, ELSEWHERE):
		return found
	var cull := 2 if _has(code, r"\bcull_disabled\b") else int(_has(code, r"\bcull_front\b"))
	found.is_lit = not _has(code, r"\bunshaded\b")
	found.is_blended = _has(code, CLEAR) and not _has(code, r"\bALPHA_(SCISSOR_THRESHOLD|HASH_SCALE)\b")
	found.height = height
	if found.is_blended and not _has(code, r"\bdepth_prepass_alpha\b"):
		return found  # water, glass or smoke
	found.is_derived = _has(code, CUTS) or _has(code, MOVES)
	if not found.includes_ours:
		found.coat = plain(cull, found.is_lit)
		code = '#include "%s"\n%s' % [LIBRARY.resource_path, code]
	if found.is_derived:
		for declared in RegEx.create_from_string(r"\binstance\s+uniform\s[\w\s]*?(\w+)\s*[:=;]").search_all(code):
			found.instance_uniforms.append(declared.get_string(1))
		found.height = _derived(code, "unshaded, cull_disabled", _function(height.code, "vec3 ${prefix}_stored_height"), HEIGHT_ENDING)
	if found.is_derived and found.coat:
		var light := _sub(_function(own.code, "void light"), "shade_tint|sun_limit", "${prefix}_$0")
		var albedo := "${prefix}_shaded(${prefix}_coat.albedo)" if found.is_lit else "${prefix}_coat.albedo"
		var modes := "depth_draw_never, %s%s" % [CULLS[cull], "" if found.is_lit else ", unshaded"]
		found.coat = _derived(code, modes, light, COAT_ENDING % albedo)
	for key in found.uniforms if found.is_derived else []:  # a VisualShader keeps its textures as these
		for copy: Shader in [found.coat, found.height]:
			if copy and theirs.get_default_texture_parameter(key):
				copy.set_default_texture_parameter(key, theirs.get_default_texture_parameter(key))
	return found


# The game's shader with other render modes, with one more function, and with an ending to fragment().
static func _derived(code: String, modes: String, function: String, ending: String) -> Shader:
	for kept: String in ["world_vertex_coords", "skip_vertex_transform", "ensure_correct_normals", "fog_disabled"]:
		modes += ", " + kept if _has(code, r"\b%s\b" % kept) else ""
	code = _sub(code, r"\b(shader_type|render_mode|stencil_mode)\b[^;]*;", "").replace(_function(code, "void light"), "")
	for local in RegEx.create_from_string(r"\b(?:float|vec\d) (\w+)\b(?!\()").search_all(function):
		function = _sub(function, r"\b%s\b" % local.get_string(1), "${prefix}_$0_")  # the game may have that name
	var locals := ""
	for output: String in MUTED:
		code = _sub(code, r"\b%s\b" % output, "${prefix}_" + output)
		locals += "\n\t" + MUTED[output] % ("${prefix}_" + output)
	var fragment := _function(code, "void fragment")
	var body := fragment.substr(fragment.find("{")) if fragment else ""
	var parts := [modes, code.replace(fragment, ""), function, locals, body, ending]
	var shader := _shader("shader_type spatial;\nrender_mode %s;\n%s\n%s\nvoid fragment() {%s\n%s%s}\n" % parts)
	return shader if shader.get_shader_uniform_list() else null  # it has none if it does not compile


# The text of the function that starts so, or nothing.
static func _function(code: String, start: String) -> String:
	var found := RegEx.create_from_string(r"\b%s\s*\([^)]*\)\s*(\{(?:[^{}]++|(?1))*\})" % start.replace(" ", r"\s+")).search(code)
	return found.get_string() if found else ""


static func _has(code: String, pattern: String) -> bool:
	return RegEx.create_from_string(pattern).search(code) != null


static func _sub(code: String, pattern: String, replacement: String) -> String:
	return RegEx.create_from_string(pattern).sub(code, replacement, true)


static func _shader(code: String) -> Shader:
	var shader := Shader.new()
	shader.code = code
	return shader
