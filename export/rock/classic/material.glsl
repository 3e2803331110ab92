vec3 rock_weights(vec3 object_normal) {
	return blend_weights(object_normal, blend);
}

// `position` and `normal` are in world space. The normal is as interpolated: between vertices it is shorter than 1,
// which thins the snow there, as in the tutorial.
vec3 rock_albedo(vec3 position, vec3 normal, vec3 weights) {
	vec3 color = triplanar_color(albedo, position, weights, albedo_scale, albedo_offset);
	if (snow) {
		// The tutorial divides by a level of 0. Here that makes the snow pure white at every height.
		float height = snow_level == 0.0 ? 1.0 : position.y / snow_level;
		color = add_snow(color, dot(normal, snow_direction), height, snow_amount, wetness);
	}
	return color;
}

// The result is used in the mesh's tangent space.
vec3 rock_bump(vec3 position, vec3 weights) {
	return triplanar_normal(normal_map, position, weights, normal_scale, normal_offset);
}
