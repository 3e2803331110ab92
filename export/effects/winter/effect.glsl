#include "snow_look.glsl"

// How deep the snow lies in the open: 0 at its edge. `lateness` is 0 where it settles first, and 1 where last.
float depth_of(Fragment fragment, float lateness) {
	// 0 on level ground, and 1 on the steepest slope that is ever buried.
	float turned = distance(fragment.normal, fragment.sky) - distance(vec3(0.0, 1.0, 0.0), fragment.sky);
	float steep = max(turned, 0.0) / (2.0 * sin(radians(steepest) / 2.0));
	// The amounts at which the first patch shows, and at which the last one closes.
	float delay = 0.4 * steep + 3.0 * max(steep - 1.0, 0.0);
	float first = delay + 0.53 * smoothstep(0.0, 0.4, steep);
	float last = delay + 0.6;
	return (fragment.amount - first) / (last - first) * (1.0 + softness) - lateness;
}

Coat shade(Fragment fragment) {
	// A broad layer of the noise bends the fine one, so that neither repeats. Their sum is spread evenly from 0 to 1,
	// so that the cover grows steadily.
	vec2 uv = fragment.pattern / snow_patch_size;
	vec2 wide = 0.11 * uv + 0.19 * vec2(uv.y, -uv.x) + 0.4 * sin(vec2(0.137, 0.113) * uv.yx);
	float broad = fragment.patterned * (texture(snow_noise, wide).r - 0.5);
	vec3 relief = fragment.patterned * snow_relief(snow_noise, uv + broad * vec2(0.5, -0.35));
	float depth = depth_of(fragment, 1.0 / (1.0 + exp(6.0 * (relief.x + broad + 0.03))));
	float glint = fragment.patterned * snow_glint(fragment.pattern, fragment.camera - fragment.position);

	Coat coat;
	coat.albedo = snow_color.rgb;
	coat.normal = fragment.normal;
	coat.smoothness = snow_smoothness;
	coat.alpha = 0.0;
	if (snow_damp(depth) > 0.0) {
		// At a shelter's edge it thins out unevenly, and a foot treads thin snow through.
		float arrives = shelter_at(fragment);
		arrives *= clamp(arrives + 3.0 * relief.x * (1.0 - arrives), 0.0, 1.0);
		vec3 trail = footprints * trail_at(fragment);
		depth = min(depth, 1.0) - 0.45 * trail.x;

		float cover = smoothstep(0.0, softness, depth);
		float edge = snow_lip * snow_edge(depth);
		float hollow = clamp(snow_hollow(relief, snow_bumps, edge) + 1.5 * trail.x, 0.0, 1.0);
		vec3 white = snow_color.rgb * mix(vec3(1.0, 1.0, 1.0), shade_color.rgb, hollow);
		white *= (1.0 - 0.25 * trail.x) * (1.0 + 4.0 * snow_sparkle * glint);

		// The wet ground is black at a low alpha, under the snow.
		float lying = cover * arrives * snow_color.a;
		float wet = 0.6 * wet_rim * snow_damp(depth) * min(10.0 * fragment.amount, 1.0);
		wet *= smoothstep(0.0, 0.3, arrives) * (1.0 - cover * arrives);
		coat.alpha = lying + wet;
		float share = lying / max(coat.alpha, 1e-4);
		coat.albedo = white * share;
		coat.normal = snow_normal(fragment.normal, cover * relief.yz, snow_bumps, cover * edge);
		coat.normal = snow_normal(coat.normal, -trail.yz, 2.0, 0.0);
		coat.smoothness = mix(0.6, snow_smoothness, share);
	}
	return coat;
}
