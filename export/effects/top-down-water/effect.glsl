#include "motion.glsl"
#include "rain.glsl"
#include "caustics.glsl"

float noise_at(vec2 uv) {
	return 2.0 * textureLod(noise, uv, 0.0).r - 1.0;
}

// Two fields of ripples, then the streaks and the caustics, as the flow has carried them for a part of a cycle.
// `clock` counts cycles from 0 to 100.
vec4 carried(vec2 point, vec2 current, float clock, vec4 drift) {
	vec2 flow = flow_speed * current;
	vec2 uv = (point - 1.25 * flow * (fract(clock) - 0.5)) / ripple_size;
	vec2 ripple = vec2(noise_at(uv * vec2(1.0, 1.8) + drift.xy), noise_at(uv * vec2(1.3, 2.3) - drift.zx));
	float streak = 0.0;
	if (length(current) > 0.001) {
		// Noise that is smeared along the flow makes streaks. Each cycle takes it from another place, so none comes back.
		vec2 start = 2.3 * uv + 0.1 * noise_at(0.37 * uv) + floor(clock) * vec2(0.24, 0.21);
		vec2 along = 0.028 * flow / (length(flow) + 1.0);
		streak = 0.5 * noise_at(0.61 * uv + drift.w);
		for (int tap = -3; tap <= 3; tap++) {
			streak += 0.32 * noise_at(start + 2.0 * float(tap) * along);
		}
	}
	return vec4(ripple, streak, caustic_net(cells, uv + 0.012 * ripple, drift.yz));
}

// The way in which the script's rings push the picture, and their brightness.
vec3 rings_at(vec2 point, float width) {
	vec3 found = vec3(0.0);
	vec2 inside = (point - ring_area.xy) / ring_area.zw;
	if (min(inside.x, inside.y) > 0.0 && max(inside.x, inside.y) < 1.0) {
		for (int index = 0; index < ring_count; index++) {
			vec4 ring = textureLod(rings, vec2((float(index) + 0.4) / 32.0, 0.4), 0.0);
			vec2 away = (inside - ring.xy) * ring_area.zw * vec2(1.0, 1.45);
			float reach = max(length(away), 0.001);
			float front = (30.0 + 60.0 * ring.w) * (0.15 + 0.85 * ring.z * (2.0 - ring.z));
			float fade = (1.0 - ring.z) * (1.0 - ring.z) * min(2.0 * ring.w, 1.0);
			found += vec3(away / reach, 1.0) * fade * ring_crest((reach - front) / width);
		}
	}
	return found;
}

// Pixel art has few colours.
float in_steps(float share, float steps) {
	return pixel_size > 0.0 ? floor(share * steps + 0.5) / steps : share;
}

Paint shade(Canvas canvas) {
	float time = use_manual_time ? manual_time : canvas.time;
	vec4 drift = cycles(ripple_speed * vec4(1.0, 0.6, 0.8, 0.3), time, 3600.0);
	vec4 phase = cycles(vec4(0.008, lap_speed, 1.3 / 251.0, 0.0), time, 3600.0);
	float feather = pixel_size > 0.0 ? 0.01 : canvas.pixel;
	vec2 point = snap_to_grid(canvas.origin + canvas.position, pixel_size);

	vec3 field = textureLod(shore, (point - canvas.origin) / max(canvas.size, 1.0), 0.0).rgb;
	float stored = 2.0 * field.r - 1.0;
	float offshore = 16.0 * shore_texel * stored / max(1.0 - abs(stored), 0.01);
	vec2 current = 2.5 * (255.0 * field.gb - 128.0) / 127.0;

	// Each stretch of the shore has its waves at a time of its own. They run up the beach, and leave it wet.
	float stagger = noise_at(0.25 * point / ripple_size);
	float lap = phase.y + 1.2 * stagger;
	float edge = offshore + lap_rise * (0.5 + 0.5 * sin(6.2831853 * lap));
	float wet = clamp(edge / feather + 0.5, 0.0, 1.0);
	float damp = 0.14 * min(lap_rise, 1.0) * in_steps(smoothstep(-1.5, 1.5, offshore + lap_rise), 1.0);
	Paint paint = painted_over(paint_on(vec4(0.0)), 0.2 * deep_color.rgb, damp);
	if (wet > 0.0) {
		// Two patterns take turns, so that neither is carried far enough to smear. Still water needs only one.
		float clock = 100.0 * phase.x + 0.25 * stagger; // more would stretch the pattern
		float share = abs(2.0 * fract(clock) - 1.0) * smoothstep(0.0, 3.0, flow_speed * length(current));
		vec4 pattern = carried(point, current, clock, drift);
		if (share > 0.0) {
			pattern = mix(pattern, carried(point + 0.43 * ripple_size, current, clock + 0.5, drift), share);
		}
		vec2 ripple = pattern.xy;

		float width = max(2.2, 1.1 * pixel_size);
		vec3 ring = rings_at(point, width);
		if (rain > 0.0) {
			ring += 0.6 * rain_rings(point / vec2(70.0, 50.0), 251.0 * phase.z, rain, width / 80.0);
		}
		vec2 bend = (ripple_strength * ripple + 4.0 * ring.xy) * smoothstep(0.0, 20.0, edge);
		vec4 bed = read_screen(canvas, to_screen(canvas, snap_to_grid(point + bend, pixel_size) - canvas.origin));
		if (canvas.empty_is_black && length(bed.rgb) == 0.0) {
			bed = vec4(0.0);
		}

		float deep = in_steps(1.0 - exp(-2.0 * pow(max(edge + 1.5 * bend.x, 0.0) / depth, 1.3)), 4.0);
		float light = in_steps(caustics * pattern.w * (1.0 - 0.55 * deep), 6.0);
		vec3 color = mix(water_color.rgb, deep_color.rgb, deep);
		float hidden = mix(tint * in_steps(0.4 + 0.6 * smoothstep(0.0, 0.2 * depth, edge), 1.0), deep_tint, max(deep, 1.0 - bed.a));
		Paint water = painted_over(paint_on(bed), color, hidden);
		water = painted_over(water, mix(water_color.rgb, foam_color.rgb, 0.75 - 0.65 * deep), min(light, 1.0));
		float crest = 0.5 * (ripple.x + ripple.y);
		water = painted_over(water, water_color.rgb, ripple_contrast * 0.4 * in_steps(smoothstep(0.0, 0.45, crest), 1.0));
		water = painted_over(water, 0.7 * deep_color.rgb, ripple_contrast * 0.4 * in_steps(smoothstep(0.0, 0.5, -crest), 1.0));

		if (mirror_area.z > 0.0) {
			vec2 seen = snap_to_grid(point + bend * vec2(1.0, 0.4), pixel_size);
			vec4 thing = textureLod(mirror, (seen - mirror_area.xy) / max(mirror_area.zw, 1.0), 0.0);
			vec3 paler = pow(clamp(thing.rgb / max(thing.a, 0.01), 0.0, 1.0), vec3(1.0 / mirror_gamma));
			water = painted_over(water, mix(paler, color, 0.15), reflection * thing.a);
		}

		// Waves break as bands of foam that move toward the shore.
		float near = 1.0 - smoothstep(0.1 * lap_reach, lap_reach + 0.01, offshore);
		float spacing = 0.6 * lap_reach + 0.01;
		float band = spacing * abs(fract((offshore + 4.0 * ripple.y) / spacing + lap + 0.25) - 0.5);
		float thickness = sqrt(near) * (2.4 + 0.3 * pixel_size + 3.2 * ripple.x) - 0.6;
		float foam = clamp((thickness - band) / feather + 0.5, 0.0, 1.0) * smoothstep(0.0, 0.5, thickness);
		foam *= in_steps(0.85 * sqrt(near), 2.0);
		float fringe = foam_width * (1.0 + 1.1 * ripple.x + 0.6 * pattern.z * length(current));
		foam = max(foam, clamp((fringe - edge) / feather + 0.5, 0.0, 1.0) * min(foam_width, 1.0));
		foam = max(foam, 0.5 * in_steps(pattern.w, 1.0) * (1.0 - smoothstep(0.0, 5.0 * foam_width + 0.01, edge)));
		// Fast water, as beside a rock, has the most streaks.
		float rush = streaks * min(length(current), 2.0);
		foam = max(foam, min(2.0 * rush, 0.6) * in_steps(smoothstep(0.0, 0.25, pattern.z - 0.62 + 0.65 * rush), 1.0));
		foam = max(foam, in_steps(min(ring.z, 1.0), 3.0));
		float glint = smoothstep(0.0, 0.08, crest - 2.2 * abs(ripple.x - ripple.y) - 0.32);
		water = painted_over(water, foam_color.rgb, max(foam_color.a * foam, shine_intensity * in_steps(glint * deep, 1.0)));

		paint.own = mix(paint.own, water.own, wet);
		paint.seen = wet * water.seen;
	}
	return paint;
}
