@tool
extends RefCounted
# Compatibility adds a sun that casts shadows to the picture in sRGB, which would burn snow out to flat white.
# This works out how strong such a sun may be for the coats.

const NO_LIMIT := 1e6
const SKY := 0.35  # about the light that a daytime sky gives
const SNOW := 0.75  # its albedo, and about the share of a sun that level ground gets

var _suns := []


func _init(root: Node) -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		_suns = root.find_children("*", "DirectionalLight3D", true, false)
		root.get_tree().node_added.connect(_on_node_added)


func limit(world: World3D, camera: Camera3D) -> float:
	_suns = _suns.filter(func(sun: Variant) -> bool: return is_instance_valid(sun) and sun.is_inside_tree())
	for sun: DirectionalLight3D in _suns:
		if sun.shadow_enabled and sun.is_visible_in_tree() and sun.get_world_3d() == world:
			var ambient := _ambient(camera.environment if camera and camera.environment else world.environment)
			var room := 1.05 - (Color.WHITE * SNOW * ambient).linear_to_srgb().g
			return (Color.WHITE * maxf(room, 0.25)).srgb_to_linear().g / (SNOW * SNOW)
	return NO_LIMIT


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


static func _ambient(environment: Environment) -> float:
	if not environment or environment.ambient_light_source == Environment.AMBIENT_SOURCE_DISABLED:
		return 0.0
	var own := environment.ambient_light_color.srgb_to_linear().g * environment.ambient_light_energy
	if environment.ambient_light_source == Environment.AMBIENT_SOURCE_COLOR:
		return own
	if environment.background_mode == Environment.BG_SKY or environment.ambient_light_source == Environment.AMBIENT_SOURCE_SKY:
		return lerpf(own, SKY * environment.background_energy_multiplier, environment.ambient_light_sky_contribution)
	return environment.background_color.srgb_to_linear().g * environment.background_energy_multiplier
