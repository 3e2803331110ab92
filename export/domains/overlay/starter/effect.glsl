// Runs for each pixel of every mesh in the level, and says what is laid over its own material.
Coat shade(Fragment fragment) {
	float patches = texture(noise, fragment.pattern / patch_size).r;
	float facing = dot(fragment.normal, fragment.sky);

	Coat coat;
	coat.albedo = dust_color.rgb * (0.8 + 0.4 * patches);
	coat.normal = fragment.normal;
	coat.smoothness = 0.1;
	coat.alpha = smoothstep(0.0, 0.4, 1.4 * fragment.amount * facing - patches);
	coat.alpha *= shelter_at(fragment) * (1.0 - trail_at(fragment).x);
	return coat;
}
