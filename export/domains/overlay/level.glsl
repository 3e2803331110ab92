// Whether a point lies within a square from 0 to 1.
bool is_on_map(vec2 uv) {
	return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) < 0.5;
}

// Where a point is on the shelter's map, which sees the level along the snowfall.
vec2 shelter_uv(vec3 position) {
	return (position.xz - position.y * shelter_slant - shelter_grid.xy) / (shelter_grid.zw * shelter_scale.z);
}

// The height at which snow lands. Each channel holds five bits, spaced so that no renderer's rounding changes them.
float landing_height(vec2 texel) {
	vec3 stored = textureLod(shelter_map, (texel + 0.5) / shelter_grid.zw, 0.0).rgb;
	vec3 digits = floor((stored * 255.0 - 125.5) / 4.0);
	return shelter_scale.x + shelter_scale.y * dot(digits, vec3(1024.0, 32.0, 1.0));
}

// The share of the snowfall that arrives, from 0 under a roof to 1.
float shelter_at(Fragment fragment) {
	vec2 uv = shelter_uv(fragment.position);
	float arrives = 1.0;
	if (is_on_map(uv)) {
		// The surface's own rise over one texel. Allowing for it keeps a slope from sheltering itself.
		vec3 n = fragment.normal;
		vec2 rise = -n.xz * shelter_scale.z / max(n.y + dot(n.xz, shelter_slant), 0.2);
		float clearance = fragment.position.y + 0.5 * shelter_scale.z + shelter_scale.y;
		vec2 place = uv * shelter_grid.zw;
		vec3 sums = vec3(0.0, 0.0, 0.0); // of what is sheltered, of what is so from high above, and of the weights
		for (int row = -1; row <= 1; row++) {
			for (int column = -1; column <= 1; column++) {
				vec2 texel = floor(place) + vec2(float(column), float(row));
				vec2 away = texel + 0.5 - place;
				float above = (landing_height(texel) - clearance - max(dot(rise, away), 0.0)) / shelter_scale.z;
				vec2 weight = 1.5 - abs(away);
				sums += weight.x * weight.y * vec3(clamp(above * vec2(1.0, 0.08), 0.0, 1.0), 1.0);
			}
		}
		// Snow lies right up to a low wall, though half of the texels are on that. A high roof has a wide, soft edge.
		arrives = clamp((0.9 - sums.x / sums.z) / (0.42 + 0.48 * sums.y / max(sums.x, 1e-3)), 0.0, 1.0);
	}
	return arrives;
}

float trail_depth(vec2 uv) {
	return textureLod(trail_map, uv, 0.0).r;
}

// How deeply it is trodden, from 0 to 1, and how that changes toward x and toward z.
vec3 trail_at(Fragment fragment) {
	vec2 uv = (fragment.position.xz - trail_area.xy) / max(trail_area.z, 1e-6);
	vec3 trail = vec3(0.0, 0.0, 0.0);
	if (is_on_map(uv)) {
		trail.x = trail_depth(uv);
		trail.y = trail_depth(uv + vec2(trail_area.w, 0.0)) - trail.x;
		trail.z = trail_depth(uv + vec2(0.0, trail_area.w)) - trail.x;
	}
	return trail;
}

// Where a point or a direction was before its object moved.
vec3 at_rest(vec4 v) {
	return vec3(dot(rest_x, v), dot(rest_y, v), dot(rest_z, v));
}

Fragment fragment_at(vec3 position, vec3 normal, vec3 camera) {
	vec3 toward = snow_direction;
	Fragment fragment;
	fragment.position = position;
	fragment.normal = normalize(normal);
	fragment.camera = camera;
	fragment.sky = normalize(vec3(toward.x, max(toward.y, 0.364 * length(toward.xz) + 1e-6), toward.z));
	// The pattern is laid on from above, and on walls from the side, where it would streak.
	vec3 place = at_rest(vec4(position, 1.0));
	vec3 facing = abs(at_rest(vec4(fragment.normal, 0.0)));
	fragment.pattern = facing.y > 0.3 ? place.xz : (facing.x > 1.1 * facing.z ? place.zy : place.xy);
	fragment.patterned = step(0.5, length(facing));
	fragment.amount = level_amount;
	fragment.time = TIME; @if fragment.time and godot
	fragment.time = _Time.y; @if fragment.time and unity
	return fragment;
}
