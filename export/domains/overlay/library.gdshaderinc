// ${description}, for a shader of your own. ${scene} gives it its values.
// Include it straight after shader_type, and end fragment() with:
//
//     ${Prefix}Coat coat = ${prefix}_at(VERTEX, NORMAL, INV_VIEW_MATRIX);
//     ${prefix}_cover(coat, ALBEDO, NORMAL, ROUGHNESS, METALLIC);

@include godot.glsl

void ${prefix}_cover(Coat coat, inout vec3 albedo, inout vec3 normal, inout float roughness, inout float metallic) {
	albedo = mix(albedo, coat.albedo, coat.alpha);
	normal = mix(normal, coat.normal, coat.alpha);
	roughness = mix(roughness, 1.0 - coat.smoothness, coat.alpha);
	metallic *= 1.0 - coat.alpha;
}
