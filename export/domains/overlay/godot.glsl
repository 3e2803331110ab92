group_uniforms ${Prefix}; @if library
${uniforms}

// The ${effect} node sets these while it runs.
group_uniforms Set_by_the_node; @if not library
uniform float level_amount = 0.0;
uniform float level_share = 1.0; // of the coat that shows on this object
uniform float sun_limit = 1e6; // on its energy, where Compatibility would burn the coat out
uniform sampler2D shelter_map : hint_default_black, repeat_disable, filter_linear;
uniform vec4 shelter_grid = vec4(0.0, 0.0, 1.0, 1.0); // its corner's x and z, then its columns and rows
uniform vec3 shelter_scale = vec3(0.0, 1.0, 1.0); // its lowest height, one step of height, and a texel's width
uniform vec2 shelter_slant = vec2(0.0, 0.0); // how far the snowfall's line runs along x and z for each metre up
uniform sampler2D trail_map : hint_default_black, repeat_disable, filter_linear;
uniform vec4 trail_area = vec4(0.0, 0.0, 0.0, 0.0); // its corner's x and z, its width, and a texel's share of that
uniform vec4 rest_x = vec4(1.0, 0.0, 0.0, 0.0); // the rows of a matrix that undoes an object's motion
uniform vec4 rest_y = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec4 rest_z = vec4(0.0, 0.0, 1.0, 0.0);
@if not library and not reference
uniform sampler2D cutout_map : hint_default_white, repeat_enable, filter_linear_mipmap;
uniform vec4 cutout_uv = vec4(1.0, 1.0, 0.0, 0.0); // its scale and offset
uniform float cutout_level = 0.0; // below this alpha, the material beneath has a hole
@end
group_uniforms;

@if not reference
const float colors_are_srgb = float(CURRENT_RENDERER == RENDERER_COMPATIBILITY);

@include ../../godot/colors.glsl
@end

@include ../../godot/unpack_normal.glsl

${includes}

${types}

${level}

${code}

@if not reference
// Takes VERTEX, NORMAL and INV_VIEW_MATRIX, and gives a colour and a normal as fragment() has them.
Coat ${prefix}_at(vec3 vertex, vec3 normal, mat4 to_world) {
	Coat coat = shade(fragment_at((to_world * vec4(vertex, 1.0)).xyz, mat3(to_world) * normal, to_world[3].xyz));
	coat.albedo = from_linear(coat.albedo);
	coat.normal = normalize(coat.normal * mat3(to_world));
	coat.alpha *= level_share * sign(level_amount);
	return coat;
}

// To be blue in the shade alone, the albedo is tinted, and each light takes the tint out again.
vec3 shade_tint() {
	return max(to_linear(shade_color).rgb, 0.01);
}

vec3 shaded(vec3 albedo) {
	return from_linear(to_linear(vec4(albedo, 1.0)).rgb * shade_tint());
}
@end
