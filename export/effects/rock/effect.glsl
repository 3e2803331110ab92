#include "triplanar.glsl"
#include "snow.glsl"
#include "snow_look.glsl"
#include "scatter.glsl"

// How far snow lifts a vertex. The two sides of a hard edge have different normals, so the lift depends on
// position alone: it grows from nothing at the object's origin toward the side that the snow comes from.
vec3 displace(Vertex vertex) {
	vec3 lift = vec3(0.0, 0.0, 0.0);
	if (snow_depth > 0.0) {
		vec3 sky = unit(snow_direction);
		float exposure = smoothstep(0.0, 0.7, dot(unit(vertex.position - vertex.origin), sky));
		float fallen = float(snow) * snow_amount * above_snow_line(vertex.position.y, snow_level, snow_fade);
		lift = sky * snow_depth * exposure * min(4.0 * fallen, 1.0);
	}
	return lift;
}

// The share of the snowfall that reaches a point, from the baked mask.
float shelter(Fragment fragment) {
	float reached = 1.0;
	if (mask == 2) {
		reached = fragment.color.r;
	} else if (mask != 0) {
		vec2 from_above = (fragment.position.xz - mask_area.xy) / max(mask_area.zw, 0.001);
		vec4 texel = texture(snow_mask, mask == 3 ? from_above : (mask == 4 ? fragment.uv2 : fragment.uv));
		// From above, red is for the ground. Green is for a roof or a bridge, from the height that blue gives.
		bool on_deck = mask == 3 && mask_heights.y > 0.0 && fragment.position.y > mask_heights.x + texel.b * mask_heights.y;
		reached = on_deck ? texel.g : texel.r;
	}
	return reached;
}

// Three projections, each at the usual size and at the far one. Only those that show are read.
// A tiling is a scale, then an offset.
Layer read_layer(sampler2D colors, sampler2D bumps, Spot spot, vec4 tiling, vec4 bump_tiling, vec2 reach) {
	Planes planes = project_on_planes(spot.position, spot.normal, blend);
	vec3 weights = max(planes.weight - (quality == 0 ? 0.04 : 0.15), 0.0);
	weights /= weights.x + weights.y + weights.z;
	float strength = normal_strength / length(vec2(spot.far, 1.0 - spot.far)); // or two sizes would partly cancel

	Layer layer = no_layer();
	for (int turn = 0; turn < (quality == 0 ? 6 : 3); turn++) {
		vec3 axis = vec3(float(turn % 3 == 0), float(turn % 3 == 1), float(turn % 3 == 2));
		float weight = dot(weights, axis) * (turn < 3 ? 1.0 - spot.far : spot.far);
		if (weight > 0.0) {
			// The picture's own axes, for someone who faces it, so that none is mirrored.
			vec3 down = vec3(0.0, axis.y - 1.0, axis.y * planes.side.y);
			vec3 right = cross(axis * planes.side, down);
			float size = turn < 3 ? 1.0 : far_scale;
			Place at = place_of(spot, right / size, down / size, tiling);
			Place bumps_at = place_of(spot, right / size, down / size, bump_tiling);
			Layer one = scattered(colors, bumps, orm_map, at, bumps_at, quality == 0 ? reach : vec2(0.0), strength);
			one.normal = whiteout(spot.normal, one.normal, right, down);
			layer = plus(layer, one, weight);
		}
	}
	layer.normal = normalize(layer.normal);
	return layer;
}

// Broad patches, warm and pale or cool and dark, and the streaks that rain leaves. `tile` is the place in tiles.
vec3 weathering(vec3 tile) {
	float patches = texture(snow_noise, (tile.xz + tile.y * vec2(1.3, -1.7)) / 71.0).r - 0.5;
	float streaks = texture(snow_noise, (tile.zx + tile.y * vec2(0.1, 0.06)) / 13.0).r - 0.5;
	return variation * (patches * vec3(3.6, 3.2, 2.6) + 2.0 * streaks);
}

Surface shade(Fragment fragment) {
	vec3 position = fragment.position;
	vec3 normal = fragment.normal;

	// In object space the texture moves and turns with the object, but is never stretched or mirrored.
	vec3 up = vec3(0.0, 1.0, 0.0);
	vec3 front = vec3(0.0, 0.0, 1.0);
	vec3 p = position;
	if (space == 1) {
		up = normalize(fragment.up);
		front = normalize(fragment.front - up * dot(fragment.front, up));
		p -= fragment.origin;
	}
	p = along(p, up, front);

	Spot spot;
	spot.position = p;
	spot.normal = along(normal, up, front);
	spot.step_x = along(fragment.step_x, up, front);
	spot.step_y = along(fragment.step_y, up, front);
	// Through a long lens, or an orthographic one, what is far away is seen as if it were near.
	float away = min(distance(fragment.camera, position), 2000.0 * pixel_size(spot.step_x, spot.step_y));
	float tiles = 0.5 * (abs(albedo_scale.x) + abs(albedo_scale.y));
	spot.far = quality == 0 && far_scale > 1.0 ? smoothstep(0.25, 1.0, away * tiles / far_distance) : 0.0;

	vec4 tiling = vec4(albedo_scale, albedo_offset);
	Layer ground = read_layer(albedo, normal_map, spot, tiling, vec4(normal_scale, normal_offset), scatter);
	vec3 bare = ground.color.rgb * rock_color.rgb;
	float gloss = 1.0 - (1.0 - smoothness) * ground.finish.y;
	float open = mix(1.0, ground.finish.x, occlusion_strength);
	float metal = metallic;

	// The top layer fills the stone's hollows first, and its own high parts reach furthest.
	float margin = -1.0;
	if (top_amount > 0.0) {
		vec2 from_above = p.xz / snow_patch_size;
		float patches = texture(snow_noise, from_above).r + texture(snow_noise, from_above.yx / 4.3).r - 1.0;
		float level = dot(unit(2.0 * spot.normal + ground.normal), along(vec3(0.0, 1.0, 0.0), up, front));
		float needed = mix(1.2 + 0.5 * top_breakup, -0.5 * top_breakup, top_amount);
		margin = level + top_breakup * (0.5 - ground.color.a + 0.7 * patches) - needed;
	}
	if (margin > -0.2) {
		tiling = vec4(top_scale, 0.0, 0.0);
		Layer top = read_layer(top_albedo, top_normal_map, spot, tiling, tiling, vec2(1.0));
		float grown = smoothstep(0.0, 0.08, margin + 0.2 * top.color.a);
		bare = mix(bare, top.color.rgb * top_color.rgb, grown);
		gloss = mix(gloss, top_smoothness, grown);
		open = mix(open, 1.0, 0.7 * grown);
		metal *= 1.0 - grown;
		ground.normal = normalize(mix(ground.normal, top.normal, 0.8 * grown));
	}
	if (quality == 0) {
		bare = min(bare * exp2(weathering(p * tiles) / (fragment.srgb ? 2.2 : 1.0)), 1.0);
	}
	vec3 bumped = ground.normal.x * cross(up, front) + ground.normal.y * up + ground.normal.z * front;

	float cover = 0.0;
	float damp = 0.0;
	vec3 white = snow_color.rgb;
	vec3 drifted = normal;
	if (snow) {
		// The noise is read at a slant, so that it does not streak down walls.
		vec3 relief = snow_relief(snow_noise, (p.xz + p.y * vec2(0.6, 0.8)) / snow_patch_size);
		float grain = 1.2 * relief.x + 0.8 * (0.5 - ground.color.a);
		float facing = dot(unit(normal + bumped), unit(snow_direction));
		float fallen = snow_amount * above_snow_line(position.y, snow_level, snow_fade);
		float reached = shelter(fragment);
		cover = snow_cover(facing, grain, fallen, snow_breakup, wetness) * reached;

		float depth = snow_cover_margin(facing, grain, fallen, snow_breakup, wetness);
		float edge = snow_lip * snow_edge(depth);
		// With no say in the lighting, it takes the shade's tint where it turns from the sky.
		float hollow = clamp(snow_hollow(relief, snow_bumps, edge) + 0.8 * (1.0 - normal.y), 0.0, 1.0);
		float glint = 0.0;
		if (quality == 0) {
			glint = snow_sparkle * snow_glint(p.xz, fragment.camera - position) * (fragment.srgb ? 1.0 : 4.0);
		}
		white *= mix(vec3(1.0, 1.0, 1.0), shade_color.rgb, hollow) * (1.0 + glint);
		drifted = snow_normal(normal, relief.yz, snow_bumps, edge);
		damp = wet_rim * snow_damp(depth) * min(10.0 * fallen, 1.0) * reached;
	}

	Surface surface;
	float dry = 1.0 - 0.6 * damp;
	surface.albedo = mix(bare * dry, white, cover);
	if (fragment.srgb) { // in which thin snow would come out dark
		vec3 gamma = vec3(2.2);
		surface.albedo = pow(mix(pow(bare, gamma) * dry, pow(white, gamma), cover), 1.0 / gamma);
	}
	surface.normal = mix(bumped, drifted, cover * snow_fill);
	surface.smoothness = mix(mix(gloss, 0.6, damp), snow_smoothness, cover);
	surface.metallic = metal * (1.0 - cover);
	surface.occlusion = mix(open, 1.0, cover);
	return surface;
}
