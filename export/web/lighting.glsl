// Sun and sky for people to look at, in the colours of `shaderkit preview`. It is no engine's lighting.
uniform int sk_channel; // 0 is lit. The rest show one of the effect's outputs as it is.
out vec4 sk_result;

struct sk_Material {
	vec3 albedo;
	vec3 normal;
	float smoothness;
	float metallic;
	float occlusion;
	vec3 emission;
	float cover; // of an overlay
};

vec3 sk_to_srgb(vec3 color) {
	color = clamp(color, 0.0, 1.0);
	return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// `shade` tints the sky's light, and `highlights` is 0 for Lambert.
vec3 sk_lit(sk_Material it, vec3 shade, float highlights) {
	vec2 open = sk_reaching(sk_moved, normalize(sk_normal));
	vec3 sunlight = vec3(1.62, 1.44, 1.17) * max(dot(it.normal, sk_sun), 0.0) * open.x;
	vec3 skylight = mix(vec3(0.2, 0.19, 0.18), vec3(0.33, 0.43, 0.63), 0.5 + 0.5 * it.normal.y);
	skylight *= shade * mix(0.4, 1.0, open.y) * it.occlusion;

	float gloss = clamp(it.smoothness, 0.0, 1.0);
	float metal = clamp(it.metallic, 0.0, 1.0);
	float exponent = 2.0 / max(pow(1.0 - gloss, 4.0), 1e-3) - 1.0;
	vec3 halfway = normalize(normalize(sk_camera - sk_moved) + sk_sun);
	float highlight = pow(max(dot(it.normal, halfway), 0.0), exponent) * (exponent + 8.0) / 8.0;
	vec3 light = (1.0 - metal) * (it.albedo * sunlight + min(it.albedo, 1.0) * skylight) + it.emission;
	light += highlights * mix(vec3(0.04), it.albedo, metal) * (sunlight * highlight + skylight * mix(gloss, 1.0, metal));
	return light / sqrt(1.0 + light * light); // a soft shoulder keeps the shape of sunlit snow
}

void sk_show(sk_Material it, vec3 shade, float highlights) {
	it.normal = normalize(it.normal);
	sk_result.a = 1.0;
	switch (sk_channel) {
		case 0: sk_result.rgb = sk_to_srgb(sk_lit(it, shade, highlights)); break;
		case 1: sk_result.rgb = sk_to_srgb(it.albedo); break;
		case 2: sk_result.rgb = 0.5 + 0.5 * it.normal; break;
		case 3: sk_result.rgb = vec3(it.smoothness); break;
		case 4: sk_result.rgb = vec3(it.metallic); break;
		case 5: sk_result.rgb = vec3(it.occlusion); break;
		case 6: sk_result.rgb = sk_to_srgb(it.emission); break;
		default: sk_result.rgb = vec3(it.cover);
	}
}
