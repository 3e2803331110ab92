// The effect in the editor, over a model's own colours.
@include ../../web/mesh.glsl

${effect}

@if vertex
void main() {
	sk_hand_on(vec3(0.0));
}
@else
uniform sampler2D sk_base_map;
uniform vec4 sk_base_color;
uniform float sk_cutoff; // below this alpha, the material has a hole
uniform bool sk_is_glass;

void main() {
	vec4 sk_bare = sk_base_color * sk_color * texture(sk_base_map, sk_uvs.xy);
@if fragment
	Coat sk = shade(fragment_at(sk_position, sk_normal, sk_camera));
	float cover = sk_is_glass ? 0.0 : clamp(sk.alpha, 0.0, 1.0) * sign(level_amount);
	vec3 albedo = mix(sk_bare.rgb, sk.albedo, cover);
	vec3 normal = mix(normalize(sk_normal), normalize(sk.normal), cover);
	sk_Material it = sk_Material(albedo, normal, cover * sk.smoothness, 0.0, 1.0, vec3(0.0), cover);
	sk_show(it, mix(vec3(1.0), shade_color.rgb, cover), 1.0);
@end
	if (sk_bare.a < sk_cutoff) {
		discard;
	}
}
@end
