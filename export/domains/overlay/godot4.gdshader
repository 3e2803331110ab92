// ${description}. ${scene} draws this over the level's own materials.
shader_type spatial;
render_mode cull_back, depth_draw_never;

@include godot.glsl

void fragment() {
	Coat coat = ${prefix}_at(VERTEX, NORMAL, INV_VIEW_MATRIX);
	if (cutout_level > 0.0) {
		coat.alpha *= step(cutout_level, texture(cutout_map, UV * cutout_uv.xy + cutout_uv.zw).a);
	}
	if (coat.alpha <= 0.0) {
		discard;
	}
	ALBEDO = shaded(coat.albedo);
	NORMAL = coat.normal;
	ROUGHNESS = 1.0 - coat.smoothness;
	AO = 1.0 / max(coat.albedo.g, 1.0); // so that only a light makes it glint
	ALPHA = coat.alpha;
}

void light() {
	vec3 arriving = LIGHT_COLOR * ATTENUATION * max(dot(NORMAL, LIGHT), 0.0) / PI;
	arriving *= LIGHT_IS_DIRECTIONAL ? min(PI * sun_limit / max(LIGHT_COLOR.g, 1e-3), 1.0) : 1.0;
	float sharpness = 2.0 / max(pow(ROUGHNESS, 4.0), 0.002);
	float highlight = pow(max(dot(NORMAL, normalize(LIGHT + VIEW)), 0.0), sharpness) * (sharpness + 2.0) / 8.0;
	DIFFUSE_LIGHT += arriving / shade_tint();
	SPECULAR_LIGHT += arriving * 0.04 * highlight * SPECULAR_AMOUNT;
}
