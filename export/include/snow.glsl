// A direction of unit length. One that is all zeros stays so, and does not become NaN.
vec3 unit(vec3 v) {
	return v * inversesqrt(max(dot(v, v), 1e-12));
}

// 0 below the snow line, rising to 1 over the fade above it.
float above_snow_line(float height, float level, float fade) {
	return clamp((height - level) / max(fade, 0.001), 0.0, 1.0);
}

// How far past the snow's edge a surface is. `facing` is 1 where it faces the snowfall, and `grain` runs from -1 to 1.
// The threshold starts above the best score and ends below the worst, so amount 0 is bare and 1 is buried.
float snow_cover_margin(float facing, float grain, float amount, float breakup, float softness) {
	return facing + breakup * grain - mix(1.0 + breakup, -1.0 - breakup - max(softness, 0.001), amount);
}

// How much snow lies there.
float snow_cover(float facing, float grain, float amount, float breakup, float softness) {
	return clamp(snow_cover_margin(facing, grain, amount, breakup, softness) / max(softness, 0.001), 0.0, 1.0);
}
