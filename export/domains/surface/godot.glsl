${uniforms}

varying vec3 world_position; @if fragment.position
varying vec3 world_normal;
varying vec3 world_tangent; @if surface.bump
varying vec3 world_binormal; @if surface.bump
varying vec3 local_position; @if fragment.local_position
varying vec3 custom_value; @if per_vertex
// Only in vertex() does ${model} include the transform of a MultiMesh instance or a particle. @if fragment.origin or fragment.up or fragment.front
varying flat vec3 object_origin; @if fragment.origin
varying flat vec3 object_up; @if fragment.up
varying flat vec3 object_front; @if fragment.front
varying flat float colors_are_srgb; @if converts_colors or global_colors

@include ../../godot/colors.glsl

@include ../../godot/unpack_normal.glsl

${includes}

${types}

${code}

void vertex() {
	mat3 basis = mat3(${model}[0].xyz, ${model}[1].xyz, ${model}[2].xyz); @if godot3
	mat3 basis = mat3(${model}); @if godot4
	mat3 to_object = inverse(basis);
	colors_are_srgb = float(OUTPUT_IS_SRGB); @if converts_colors or global_colors
	object_origin = ${model}[3].xyz; @if fragment.origin
	object_up = basis[1]; @if fragment.up
	object_front = basis[2]; @if fragment.front
	local_position = VERTEX; @if fragment.local_position
	vec3 position = (${model} * vec4(VERTEX, 1.0)).xyz; @if fragment.position or vertex.position or godot4 and not raw
	world_position = position; @if fragment.position
	world_normal = normalize(NORMAL * to_object);
@if surface.bump
	world_tangent = normalize(basis * TANGENT);
	// As Unity does it: square to the other two in the world, on the side that the mesh and any mirroring give.
	world_binormal = cross(world_normal, world_tangent);
	world_binormal *= sign(dot(world_binormal, basis * BINORMAL));
@end
@if displace or per_vertex

	Vertex v;
	v.position = position; @if vertex.position
	v.normal = world_normal; @if vertex.normal
	v.local_position = VERTEX; @if vertex.local_position
	v.local_normal = NORMAL; @if vertex.local_normal
	v.origin = ${model}[3].xyz; @if vertex.origin
	v.uv = UV; @if vertex.uv
	v.color = COLOR; @if vertex.color
	v.time = TIME; @if vertex.time
	custom_value = per_vertex(v); @if per_vertex
	VERTEX += to_object * displace(v); @if displace
@end
@if godot4 and not raw

	// Godot's own matrix for normals is wrong for a stretched instance, so NORMAL makes up for it.
	NORMAL = normalize(inverse(MODEL_NORMAL_MATRIX) * world_normal);

	// OpenGL drivers may round this shader's depth unlike an overlay's, and more so far from the origin.
	// A hair more depth lets the overlay win.
	float hair = 1e-6 + 2e-7 * length(position) / max(distance(position, INV_VIEW_MATRIX[3].xyz), 1.0);
	PROJECTION_MATRIX[3].z -= hair * sign(PROJECTION_MATRIX[2].z) * float(OUTPUT_IS_SRGB);
@end
}

void fragment() {
	Fragment f;
	f.position = world_position; @if fragment.position
	f.step_x = dFdx(world_position); @if fragment.step_x
	f.step_y = dFdy(world_position); @if fragment.step_y
	f.normal = normalize(world_normal); @if not raw
	f.normal = world_normal; @if raw
	f.local_position = local_position; @if fragment.local_position
	f.origin = object_origin; @if fragment.origin
	f.up = object_up; @if fragment.up
	f.front = object_front; @if fragment.front
	f.camera = ${camera}[3].xyz; @if fragment.camera
	f.uv = UV; @if fragment.uv
	f.uv2 = UV2; @if fragment.uv2
	f.color = COLOR; @if fragment.color
	f.custom = custom_value; @if fragment.custom
	f.time = TIME; @if fragment.time
	f.srgb = OUTPUT_IS_SRGB; @if fragment.srgb

	Surface surface = shade(f);
	ALBEDO = from_linear(surface.albedo); @if converts_colors
	ALBEDO = surface.albedo; @if not converts_colors
@if surface.bump
	vec3 bumped = mat3(world_tangent, world_binormal, world_normal) * surface.bump;
	NORMAL = (${view} * vec4(normalize(bumped), 0.0)).xyz;
@else
	NORMAL = (${view} * vec4(normalize(surface.normal), 0.0)).xyz;
@end
	ROUGHNESS = 1.0 - surface.smoothness;
	METALLIC = surface.metallic;
	AO = surface.occlusion; @if surface.occlusion
	EMISSION = from_linear(surface.emission); @if surface.emission and converts_colors
	EMISSION = surface.emission; @if surface.emission and not converts_colors
}
