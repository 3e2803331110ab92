// The effect in the editor.
@include ../../web/mesh.glsl

${effect}

@if vertex
void main() {
@if displace or per_vertex
	Vertex sk;
	sk.position = sk_vertex_position; @if vertex.position
	sk.normal = normalize(sk_vertex_normal); @if vertex.normal
	sk.local_position = sk_vertex_position; @if vertex.local_position
	sk.local_normal = sk_vertex_normal; @if vertex.local_normal
	sk.origin = vec3(0.0); @if vertex.origin
	sk.uv = sk_vertex_uv; @if vertex.uv
	sk.color = sk_vertex_color; @if vertex.color
	sk.time = sk_time; @if vertex.time
	sk_custom = per_vertex(sk); @if per_vertex
@end
	sk_hand_on(displace(sk)); @if displace
	sk_hand_on(vec3(0.0)); @if not displace
}
@end
@if shadow
void main() {}
@end
@if fragment
void main() {
	Fragment sk;
	sk.position = sk_position; @if fragment.position
	sk.step_x = dFdx(sk_position); @if fragment.step_x
	sk.step_y = dFdy(sk_position); @if fragment.step_y
	sk.normal = normalize(sk_normal); @if not raw
	sk.normal = sk_normal; @if raw
	sk.local_position = sk_position; @if fragment.local_position
	sk.origin = vec3(0.0); @if fragment.origin
	sk.up = vec3(0.0, 1.0, 0.0); @if fragment.up
	sk.front = vec3(0.0, 0.0, 1.0); @if fragment.front
	sk.camera = sk_camera; @if fragment.camera
	sk.uv = sk_uvs.xy; @if fragment.uv
	sk.uv2 = sk_uvs.zw; @if fragment.uv2
	sk.color = sk_color; @if fragment.color
	sk.custom = sk_custom; @if fragment.custom
	sk.time = sk_time; @if fragment.time
	sk.srgb = false; @if fragment.srgb

	Surface surface = shade(sk);
	sk_Material it = sk_Material(surface.albedo, sk_normal, surface.smoothness, surface.metallic, 1.0, vec3(0.0), 1.0);
	it.normal = surface.normal; @if not surface.bump
	it.normal = mat3(sk_tangent, sk_binormal, sk_normal) * surface.bump; @if surface.bump
	it.occlusion = surface.occlusion; @if surface.occlusion
	it.emission = surface.emission; @if surface.emission
	sk_show(it, vec3(1.0), float(CONSTANT_lighting == 0));
}
@end
