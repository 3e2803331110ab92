// A plain backdrop, with an unseen floor that catches the mesh's shadow.
@if vertex
out vec2 sk_place;

void main() {
	sk_place = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
	gl_Position = vec4(sk_place, 0.999999, 1.0);
}
@else
uniform vec3 sk_camera;
uniform mat3 sk_to_ray;
uniform float sk_floor;
in vec2 sk_place;
out vec4 sk_result;

@include shadows.glsl

void main() {
	vec3 ray = sk_to_ray * vec3(sk_place, 1.0);
	float light = 1.0 - 0.13 * sk_place.x * sk_place.x;
	if (ray.y < 0.0 && sk_camera.y > sk_floor) {
		vec2 open = sk_reaching(sk_camera + ray * (sk_floor - sk_camera.y) / ray.y, vec3(0.0, 1.0, 0.0));
		light *= mix(0.72, 1.0, open.x) * mix(0.55, 1.0, open.y);
	}
	vec3 color = mix(vec3(0.47, 0.54, 0.63), vec3(0.17, 0.23, 0.33), smoothstep(-0.9, 1.2, sk_place.y));
	sk_result = vec4(color * pow(vec3(light), vec3(1.15, 1.0, 0.8)), 1.0); // shadows keep the blue of the sky
}
@end
