#include "rain.glsl"
#include "caustics.glsl"

float column_at(float column) {
	return textureLod(waves, vec2(column / wave_grid.z, 0.5), 0.0).r;
}

// How far down the script's waves have moved the surface. A spline through the columns hides their corners.
float dip_at(float x) {
	float column = (x - wave_grid.x) / wave_grid.y * wave_grid.z;
	float first = floor(column);
	float t = column - first;
	float middle = column_at(first + 0.5);
	return wave_grid.w * mix(mix(column_at(first), middle, t), mix(middle, column_at(first + 1.0), t), t);
}

// How much of a pixel a splash covers: with droplets above the surface, and with bubbles below it.
// `point` is measured from the middle of the splash.
float spray(vec2 point, bool under, float age, float force, float radius, float seed, float feather) {
	float speed = 520.0 * sqrt(force);
	float cover = 0.0;
	for (int index = 0; index < 26; index++) {
		vec3 own = fract(seed + float(index) * vec3(0.618, 0.755, 0.57));
		float side = 2.0 * own.x - 1.0;
		float size = (1.1 + 2.4 * own.z * own.z * own.z) * (0.6 + 0.6 * force) * sqrt(1.0 - age);
		size = max(size, 0.6 * pixel_size);
		float edge;
		if (under) {
			float sunk = (0.05 + 0.2 * own.y) * speed * (1.0 - exp(-9.0 * age)) * (1.0 - age * age);
			vec2 away = point - vec2(side * radius * (0.8 + 0.6 * age) + 2.0 * sin(14.0 * age + 9.0 * own.y), sunk);
			edge = pixel_size > 0.0 ? size - length(away) : 0.45 - abs(length(away) - size);
		} else {
			float seconds = 1.2 * age;
			vec2 launch = speed * vec2(0.3 * side * (0.3 + own.z), -0.35 - 0.65 * own.y);
			vec2 away = point - vec2(side * radius, 490.0 * seconds * seconds) - launch * seconds;
			// A fast droplet is drawn out along its path.
			vec2 trail = 0.018 * (launch + vec2(0.0, 980.0 * seconds));
			edge = size - length(away - trail * clamp(dot(away, trail) / (dot(trail, trail) + 0.01), -1.0, 0.0));
		}
		cover = max(cover, clamp(edge / feather + 0.5, 0.0, 1.0));
	}
	return under ? 0.8 * cover * (1.0 - age) : cover;
}

// The ragged sheet that a splash throws up, which leans outward and soon falls back.
float crown(vec2 point, float age, float force, float radius, float feather) {
	float across = abs(point.x) + (0.2 + age) * point.y;
	float wall = (across - radius) / (0.6 * radius + 8.0);
	float spikes = 0.55 + 0.45 * abs(sin(0.3 * across + 9.0 * force + sign(point.x)));
	float height = 260.0 * force * max(2.4 * age * (1.0 - 2.4 * age), 0.0) * spikes / (1.0 + wall * wall * wall * wall);
	return clamp((height + min(point.y, 0.0) - 1.0) / feather + 0.5, 0.0, 1.0) * (0.85 - age);
}

float splashes_at(float x, float y, bool under, float feather) {
	float cover = 0.0;
	for (int index = 0; index < splash_count; index++) {
		vec4 splash = textureLod(splashes, vec2((float(index) + 0.4) / 16.0, 0.4), 0.0);
		vec2 point = vec2(x - wave_grid.x - splash.x * wave_grid.y, y);
		float radius = 200.0 * splash.w;
		if (abs(point.x) < 1.5 * radius + 250.0 * splash.y + 10.0 && abs(y) < 150.0 * sqrt(splash.z) + 10.0) {
			cover = max(cover, spray(point, under, splash.y, splash.z, radius, 7.0 * splash.z, feather));
			cover = max(cover, under ? 0.0 : crown(point, splash.y, splash.z, radius, feather));
		}
	}
	return cover;
}

Paint shade(Canvas canvas) {
	Water water = find_water(canvas.position, canvas.origin.x, canvas.to_edge.x, canvas.time);
	float time = use_manual_time ? manual_time : canvas.time;
	vec4 phase = cycles(vec4(0.021, 0.013, 0.009, 1.3 / 251.0), time, use_manual_time ? 3600.0 : loop_seconds);
	float feather = pixel_size > 0.0 ? 0.01 : canvas.pixel;
	float y = water.below;
	float dip = dip_at(water.along);
	water.below -= dip;
	float under = max(water.below, 0.0);
	// The mirror moves with the wave.
	water.mirror = snap_to_grid(water.mirror + vec2(0.0, 2.0 * dip), pixel_size);

	// The surface is seen at a glancing angle, so rings are flat, and flatter toward the waterline.
	vec3 rings = vec3(0.0);
	if (rain > 0.0 && under < rain_depth) {
		vec2 cell = vec2(water.along / 64.0, 0.75 * sqrt(under + 12.0));
		rings = rain_rings(cell, 251.0 * phase.w, rain, 0.05) * (1.0 - smoothstep(0.6, 1.0, under / rain_depth));
		water.mirror = snap_to_grid(water.mirror + 4.0 * rings.xy, pixel_size);
	}
	Paint paint = paint_water(canvas, water);

	float fade = smoothstep(0.0, 14.0, under) * exp(-1.4 * under / depth);
	vec2 bed = vec2(water.along, 1.5 * (y - 0.5 * dip)) + 7.0 * water.ripple;
	float net = caustics * caustic_net(cells, bed / caustic_size, phase.xy);
	float across = (water.along - shaft_slant * y + 2.0 * dip) / 900.0;
	float beams = textureLod(noise, vec2(across + phase.z, phase.y), 0.0).r;
	beams *= textureLod(noise2, vec2(2.3 * across - phase.y, phase.z), 0.0).r;
	vec2 light = fade * vec2(net, shafts * smoothstep(0.24, 0.42, beams));
	if (pixel_size > 0.0) { // in steps, since pixel art has few colours
		light = floor(light * 10.0 + 0.4) / 10.0;
	}
	// Caustics brighten what they fall on, so they keep its pattern and do not glow in the dark.
	paint.seen.rgb *= 1.0 + 3.0 * light.x * light_color.rgb;
	paint = painted_over(paint, light_color.rgb * canvas.tint, min(0.3 * light.x + light.y, 1.0));

	float foam = min(1.2 * rings.z, 0.9) * smoothstep(0.0, 2.0, under);
	foam = max(foam, splashes_at(water.along, y, water.below > 0.0, feather));
	return painted_over(paint, foam_color.rgb * canvas.tint, foam);
}
