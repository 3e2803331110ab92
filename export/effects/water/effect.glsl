#include "motion.glsl"
#include "waves.glsl"

struct Water {
	vec2 behind; // the point that is seen through the water
	vec2 mirror; // the point that is reflected in it
	vec2 still_mirror; // the same without the ripples
	vec2 ripple; // two fields of ripples, from -1 to 1
	float along; // how far along the waterline from the world's origin
	float below; // how far below the wavy edge
};

// `position` is measured from the corner that `horizon` is, and `start` is how far along that corner lies in the world.
// `to_side` is the distance to the nearer side of the node.
Water find_water(vec2 position, float start, float to_side, float clock) {
	float time = use_manual_time ? manual_time : clock;
	float period = use_manual_time ? 3600.0 : loop_seconds;
	vec4 phase = cycles(vec4(wave_speed, -0.8 * wave_speed, 1.9 * wave_speed, tides_speed) / 6.2831853, time, period);
	float drift = flow / ripple_size.x;
	drift *= step(0.5, abs(drift) * period); // in a short loop, a slow current had better stand than race
	vec4 scroll = cycles(vec4(drift, ripple_speed, 0.7 * drift, -0.8 * ripple_speed), time, period);

	Water water;
	vec2 p = snap_to_grid(position, pixel_size);
	float level = horizon + tides_magnitude * sin(6.2831853 * phase.w);
	water.along = start + p.x;
	water.below = p.y - level - wave_height(0.01 * wave_frequency * water.along, phase.xyz, wave_magnitude, noise_wave);

	vec2 uv = ripple_uv(water.along, p.y - level, ripple_size);
	water.ripple = 2.0 * vec2(texture(noise, uv - scroll.xy).r, texture(noise2, uv * vec2(1.37, 1.0) - scroll.zw).r) - 1.0;

	// Ripples grow from nothing at the edge, so that a reflection meets the thing that it reflects.
	float room = max(water.below, 0.0);
	vec2 shift = ripple_strength * water.ripple * room / (room + 24.0);
	water.still_mirror = vec2(p.x, 2.0 * level - p.y);
	water.mirror = snap_to_grid(water.still_mirror + shift, pixel_size);

	// Nothing is seen from past the node's sides, where another water may have been drawn already.
	float leeway = snap_to_grid(vec2(to_side, 0.0), pixel_size).x;
	shift.x *= smoothstep(0.0, 2.0 * refraction * ripple_strength.x + 1.0, leeway);
	water.behind = snap_to_grid(p + refraction * shift, pixel_size);
	return water;
}

Paint paint_water(Canvas canvas, Water water) {
	vec4 behind = read_screen(canvas, to_screen(canvas, water.behind));
	vec4 mirrored = read_screen(canvas, to_screen(canvas, water.mirror));
	if (canvas.empty_is_black && length(behind.rgb + mirrored.rgb) == 0.0) {
		behind = vec4(0.0);
		mirrored = vec4(0.0);
	}

	// Tint, reflection and foam all end at this one edge: hard for pixel art, and otherwise anti-aliased.
	float feather = pixel_size > 0.0 ? 0.01 : canvas.pixel;
	float wet = clamp(water.below / feather + 0.5, 0.0, 1.0);
	float crest = 0.5 * (water.ripple.x + water.ripple.y);

	// With no bed behind it, the water hides as much as deep water does.
	float deep = smoothstep(0.0, depth, water.below);
	Paint paint = paint_on(behind);
	paint = painted_over(paint, mix(water_color.rgb, deep_color.rgb, deep), mix(tint, deep_tint, max(deep, 1.0 - behind.a)));

	// Where the screen has nothing more to reflect, the sky takes over.
	float shown = on_screen(to_screen(canvas, water.still_mirror), reflection_margin);
	vec4 sky = vec4(sky_color.rgb, 1.0) * sky_color.a * behind.a * (1.0 - shown);
	// Ripples that lean away show more of the sky, and those that lean near show more of the water.
	float sheen = clamp(reflection * (1.0 - reflection_falloff * deep) * (1.0 + ripple_contrast * crest), 0.0, 1.0);
	// Glare hides at most half of what still shows from under the surface.
	sheen += min(0.8 * sheen, 0.5 - 0.5 * sheen) * glare(mirrored.rgb) * shown;
	float kept = 1.0 - sheen * (shown * mirrored.a + sky.a);
	float relief = 1.0 + 0.25 * ripple_contrast * crest;
	paint.own = (kept * paint.own + sheen * sky) * vec4(relief, relief, relief, 1.0);
	paint.seen = (kept * paint.seen + sheen * shown * mirrored) * vec4(relief, relief, relief, 1.0);

	if (shine_intensity > 0.0) {
		float path = 1.0 - smoothstep(0.0, shine_width, abs(water.along - shine_position));
		float amount = shine_amount * (0.55 + 0.45 * path) * (1.0 - 0.15 * deep);
		paint = painted_over(paint, shine_color.rgb, shine_intensity * glint(water.ripple, amount));
	}
	if (foam_width > 0.0) {
		float reach = foam_width * (1.0 + 0.9 * water.ripple.x);
		float foam = clamp((reach - water.below) / feather + 0.5, 0.0, 1.0);
		float wash = 0.25 * (1.0 - smoothstep(0.0, 5.0 * foam_width, water.below));
		paint = painted_over(paint, foam_color.rgb, foam_color.a * max(foam, wash));
	}

	// The edge is blended here, so that it is the same in a game that blends in linear light.
	paint.own *= wet * vec4(canvas.tint, 1.0);
	paint.seen = mix(behind, paint.seen * vec4(canvas.tint, 1.0), wet) * (wet > 0.0 ? 1.0 : 0.0);
	return paint;
}

Paint shade(Canvas canvas) {
	return paint_water(canvas, find_water(canvas.position, canvas.origin.x, canvas.to_edge.x, canvas.time));
}
