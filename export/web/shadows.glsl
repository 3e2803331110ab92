uniform vec3 sk_sun; // toward it
uniform float sk_radius; // of the mesh
// The mesh as the sun sees it, and from straight above.
uniform highp sampler2DShadow sk_sun_depths;
uniform highp sampler2DShadow sk_sky_depths;
uniform mat4 sk_to_sun;
uniform mat4 sk_to_sky;

float sk_is_open(highp sampler2DShadow depths, mat4 to_map, vec3 point) {
	vec3 place = 0.5 + 0.5 * (to_map * vec4(point, 1.0)).xyz;
	bool is_on_it = max(abs(place.x - 0.5), abs(place.y - 0.5)) < 0.5;
	return is_on_it ? textureLod(depths, vec3(place.xy, min(place.z, 0.999)), 0.0) : 1.0;
}

// The shares of the sun and of the sky that reach a point.
vec2 sk_reaching(vec3 point, vec3 normal) {
	vec3 across = normalize(cross(sk_sun, vec3(0.0, 1.0, 0.001)));
	vec3 down = cross(sk_sun, across);
	vec2 open = vec2(0.0);
	for (int tap = 0; tap < 8; tap++) {
		vec2 at = sqrt((float(tap) + 0.5) / 8.0) * vec2(cos(2.4 * float(tap)), sin(2.4 * float(tap))); // fills a disc
		vec3 near = 0.0025 * (at.x * across + at.y * down + 1.2 * normal + sk_sun);
		vec3 far = 0.1 * length(at) * (vec3(at.x, 0.35, at.y) + 0.7 * normal) + 0.02 * normal;
		open.x += sk_is_open(sk_sun_depths, sk_to_sun, point + sk_radius * near);
		open.y += sk_is_open(sk_sky_depths, sk_to_sky, point + sk_radius * far);
	}
	return open / 8.0;
}
