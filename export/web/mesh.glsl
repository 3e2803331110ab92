// What the stages of a 3D effect share in the editor. The mesh stands in the world as it is.
uniform mat4 sk_to_clip;
uniform vec3 sk_camera;
uniform float sk_time;

@if vertex
layout(location = 0) in vec3 sk_vertex_position;
layout(location = 1) in vec3 sk_vertex_normal;
layout(location = 2) in vec4 sk_vertex_tangent;
layout(location = 3) in vec2 sk_vertex_uv;
layout(location = 4) in vec2 sk_vertex_uv2;
layout(location = 5) in vec4 sk_vertex_color;
#define sk_varying out
@else
#define sk_varying in
@end
sk_varying vec3 sk_position;
sk_varying vec3 sk_moved; // by displace()
sk_varying vec3 sk_normal;
sk_varying vec3 sk_tangent; @if surface.bump
sk_varying vec3 sk_binormal; @if surface.bump
sk_varying vec4 sk_uvs;
sk_varying vec4 sk_color;
sk_varying vec3 sk_custom; @if per_vertex

@if vertex
void sk_hand_on(vec3 shift) {
	sk_position = sk_vertex_position;
	sk_moved = sk_position + shift;
	sk_normal = normalize(sk_vertex_normal);
	sk_tangent = normalize(sk_vertex_tangent.xyz); @if surface.bump
	sk_binormal = cross(sk_normal, sk_tangent) * sk_vertex_tangent.w; @if surface.bump
	sk_uvs = vec4(sk_vertex_uv, sk_vertex_uv2);
	sk_color = sk_vertex_color;
	gl_Position = sk_to_clip * vec4(sk_moved, 1.0);
}
@end
@if fragment
@include shadows.glsl
@include lighting.glsl
@end
