// Falling snow. Each flake keeps its place in the world, and wraps round a box ahead of the camera.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, depth_draw_never, diffuse_lambert_wrap, specular_disabled;

#include "${name}.gdshaderinc"

uniform vec3 drift; // how far a flake of speed 1 has come, wrapped to the box

const float BOX = 24.0;

varying float opacity;

void vertex() {
	vec3 chance = fract(VERTEX.yzx * 61.0);
	vec3 middle = INV_VIEW_MATRIX[3].xyz - 0.4 * BOX * INV_VIEW_MATRIX[2].xyz;
	vec3 place = VERTEX * BOX + drift * floor(3.0 + 3.0 * chance.x);
	float sway = TAU * (chance.y + 12.0 * drift.y / BOX);
	place += 0.15 * vec3(sin(sway), 0.0, cos(sway));
	vec3 offset = fract((place - middle) / BOX + 0.5) - 0.5;
	place = middle + offset * BOX;

	vec2 uv = ${prefix}_shelter_uv(place);
	bool has_landed = ${prefix}_is_on_map(uv) && place.y < ${prefix}_landing_height(floor(uv * ${prefix}_shelter_grid.zw));
	vec3 seen = (VIEW_MATRIX * vec4(place, 1.0)).xyz;
	opacity = (1.0 - smoothstep(0.35, 0.5, length(offset))) * smoothstep(0.3, 1.2, -seen.z);
	opacity *= float(!has_landed && chance.z < ${prefix}_level_amount);
	VERTEX = seen + vec3(UV, 0.0) * (0.016 + 0.014 * chance.y) * sign(opacity);
	NORMAL = VIEW_MATRIX[1].xyz;
}

void fragment() {
	NORMAL = VIEW_MATRIX[1].xyz; // from either side
	ALBEDO = vec3(0.95);
	ALPHA = opacity * (1.0 - smoothstep(0.3, 1.0, length(UV)));
}
