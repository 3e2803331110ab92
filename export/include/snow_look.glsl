// What makes white look like snow. Its `depth` is 0 at its edge, about 1 where it is deep, and below 0 beside it.

// The noise's height, from -0.5 to 0.5, then its slope along u and along v.
vec3 snow_relief(sampler2D map, vec2 uv) {
	float here = texture(map, uv).r;
	vec2 beside = vec2(texture(map, uv + vec2(0.012, 0.0)).r, texture(map, uv + vec2(0.0, 0.012)).r);
	return vec3(here - 0.5, 6.0 * (beside - here));
}

// 1 at the edge, where the snow curls down, and 0 further in.
float snow_edge(float depth) {
	float curl = clamp(1.0 - depth / 0.25, 0.0, 1.0);
	return curl * curl;
}

// 1 at the edge, where melt water darkens the ground, and 0 further out.
float snow_damp(float depth) {
	return smoothstep(-0.16, -0.02, depth);
}

// How much of the shade's tint it takes. It is more on one side of each bump, so that they show in flat light too.
float snow_hollow(vec3 relief, float bumps, float lip) {
	return 0.6 * lip + bumps * (0.3 + dot(relief, vec3(-0.8, 2.4, 1.8)));
}

// The normal of snow that rises by `slope` along x and z. Its `lip` is steeper, and leans downhill too.
vec3 snow_normal(vec3 normal, vec2 slope, float bumps, float lip) {
	vec2 lean = lip * (normal.xz - slope / (length(slope) + 0.05)) - bumps * slope;
	vec3 tilt = vec3(lean.x, 0.0, lean.y);
	return normalize(normal + tilt - normal * dot(normal, tilt));
}

vec3 snow_modulo(vec3 x) {
	return x - 251.0 * floor((x + 0.5) / 251.0);
}

// Whole numbers below 251, scrambled. Every step stays small enough for floats to be exact, so that all GPUs agree.
vec3 snow_scrambled(vec3 x) {
	return snow_modulo(snow_modulo(x * 47.0 + 19.0) * x + 7.0);
}

// Three random numbers from 0 to 1 for a cell of a grid.
vec3 snow_cell_hash(vec2 cell) {
	vec3 wrapped = snow_modulo(cell.xyy);
	return snow_scrambled(snow_scrambled(wrapped.x + vec3(0.0, 17.0, 41.0)) + wrapped.y) / 251.0;
}

// Each cell of 7 cm has a crystal, which flashes from a few directions. They fade out well before they could shimmer.
float snow_glint(vec2 pattern, vec3 to_camera) {
	vec2 place = pattern / 0.07;
	vec2 span = fwidth(place);
	float pixel = max(span.x, span.y);
	float glint = 1.0 - smoothstep(0.1, 0.25, pixel);
	if (glint > 0.0) {
		vec3 chance = snow_cell_hash(floor(place));
		glint *= 1.0 - smoothstep(0.0, 0.06 + pixel, distance(fract(place), 0.25 + 0.5 * chance.xy));
		glint *= smoothstep(0.8, 1.0, cos(TAU * (chance.z + dot(normalize(to_camera), 4.0 * chance.yzx - 2.0))));
	}
	return glint;
}
