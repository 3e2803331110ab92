// Draws the level's heights into the shelter's map, from both sides of every triangle.
shader_type spatial;
render_mode unshaded, cull_disabled;

#include "${name}.gdshaderinc"

uniform sampler2D cutout_map : hint_default_white, repeat_enable, filter_linear_mipmap;
uniform vec4 cutout_uv = vec4(1.0, 1.0, 0.0, 0.0);
uniform float cutout_level = 0.0;

// The colour that ends up as the three digits of a height.
vec3 ${prefix}_stored_height(float height) {
	float steps = clamp(round((height - ${prefix}_shelter_scale.x) / ${prefix}_shelter_scale.y), 0.0, 32767.0);
	vec3 digits = mod(floor(steps / vec3(1024.0, 32.0, 1.0)), 32.0);
	vec4 color = vec4((127.5 + 4.0 * digits) / 255.0, 1.0);
	return ${prefix}_colors_are_srgb > 0.5 ? color.rgb : ${prefix}_decode_srgb(color).rgb;
}

void fragment() {
	if (texture(cutout_map, UV * cutout_uv.xy + cutout_uv.zw).a < cutout_level) {
		discard;
	}
	ALBEDO = ${prefix}_stored_height((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).y);
}
