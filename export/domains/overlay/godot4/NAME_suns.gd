@tool
extends RefCounted
# Compatibility adds a sun that casts shadows to the picture in sRGB, which would burn snow out to flat white.
# This works out how strong such a sun may be for the coats.

const NO_LIMIT := 1e6
const SKY := 0.35  # about the light that a daytime sky gives
const SNOW := 0.78  # its albedo, and about the share of a sun that level ground gets

var _suns := []


func _init(root: Node) -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		_suns = root.find_children("*", "DirectionalLight3D", true, false)
		root.get_tree().node_added.connect(_on_node_added)


func limit(world: World3D, camera: Camera3D) -> float:
	_suns = _suns.filter(func(sun: Variant) -> bool: return is_instance_valid(sun) and sun.is_inside_tree())
	for sun: DirectionalLight3D in _suns:
		if sun.shadow_enabled and sun.is_visible_in_tree() and sun.get_world_3d() == world:
			var environment := camera.environment if camera and camera.environment else world.environment
			var white := SNOW * _gain(environment)
			var room := 1.03 - (Color.WHITE * white * _ambient(environment)).linear_to_srgb().g
			return (Color.WHITE * maxf(room, 0.25)).srgb_to_linear().g / (white * SNOW)
	return NO_LIMIT


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


# About how much the tone mapping brightens middle greys.
static func _gain(environment: Environment) -> float:
	if not environment:
		return 1.0
	var is_filmic := environment.tonemap_mode in [Environment.TONE_MAPPER_FILMIC, Environment.TONE_MAPPER_ACES]
	return maxf(environment.tonemap_exposure, 0.01) * (1.1 + 0.7 / maxf(environment.tonemap_white, 1.0) if is_filmic else 1.0)


static func _ambient(environment: Environment) -> float:
	if not environment or environment.ambient_light_source == Environment.AMBIENT_SOURCE_DISABLED:
		return 0.0
	var own := environment.ambient_light_color.srgb_to_linear().g * environment.ambient_light_energy
	if environment.ambient_light_source == Environment.AMBIENT_SOURCE_COLOR:
		return own
	if environment.background_mode == Environment.BG_SKY or environment.ambient_light_source == Environment.AMBIENT_SOURCE_SKY:
		return lerpf(own, SKY * environment.background_energy_multiplier, environment.ambient_light_sky_contribution)
	return environment.background_color.srgb_to_linear().g * environment.background_energy_multiplier
