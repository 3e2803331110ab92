float rain_modulo(float n) {
	return n - 251.0 * floor((n + 0.5) / 251.0);
}

// A whole number below 251 that seems random, for any whole number. It is exact in 32-bit floats, so every GPU agrees.
float scramble(float n) {
	n = rain_modulo(n);
	return rain_modulo(rain_modulo(n * n) * n + 97.0);
}

// A ring on the water, at some of its widths outside its front: a crest, and a fainter one behind it.
float ring_crest(float outside) {
	vec2 crests = 1.0 - smoothstep(0.0, 1.0, abs(outside + vec2(1.0, 3.5)));
	return crests.x + 0.5 * crests.y;
}

// The rings of rain at a point, in cells that each get one drop at a time. `drops` counts those, from 0 to 251.
// It gives the way in which the rings push the picture, and their brightness.
vec3 rain_rings(vec2 point, float drops, float amount, float width) {
	vec3 rings = vec3(0.0);
	for (int layer = 0; layer < 3; layer++) {
		vec2 place = point + float(layer) * vec2(7.37, 3.61);
		vec2 cell = floor(place);
		float key = scramble(cell.x + scramble(cell.y));
		float clock = drops + key / 251.0;
		float age = fract(clock);
		float drop = scramble(key + floor(clock));
		vec2 away = place - cell - 0.35 - 0.3 * vec2(scramble(drop + cell.x), scramble(drop + cell.y)) / 251.0;
		float reach = max(length(away), 0.001);
		float crest = ring_crest((reach - 0.35 * sqrt(age)) / width) * (1.0 - age);
		rings += vec3(away / reach, 1.0) * crest * step(drop + 0.5, 251.0 * amount);
	}
	return rings;
}
