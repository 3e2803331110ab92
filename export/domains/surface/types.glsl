// Space is the world's, right-handed with y up, and lengths are in metres. UVs start at a texture's top left corner.
@if displace or per_vertex
struct Vertex {
	vec3 position; @if vertex.position
	vec3 normal; @if vertex.normal
	vec3 local_position; // in the mesh itself @if vertex.local_position
	vec3 local_normal; @if vertex.local_normal
	vec3 origin; // the object's @if vertex.origin
	vec2 uv; @if vertex.uv
	vec4 color; @if vertex.color
	float time; // in seconds @if vertex.time
};

@end
struct Fragment {
	vec3 position; // before any displacement, so that textures do not slide @if fragment.position
	vec3 step_x; // the change of position from one pixel to the next, across the screen @if fragment.step_x
	vec3 step_y; // and up or down it: engines differ @if fragment.step_y
	vec3 normal;
	vec3 local_position; // in the mesh itself @if fragment.local_position
	vec3 origin; // the object's place @if fragment.origin
	vec3 up; // its y axis, with its scale @if fragment.up
	vec3 front; // its z axis, with its scale @if fragment.front
	vec3 camera; // where the camera is @if fragment.camera
	vec2 uv; @if fragment.uv
	vec2 uv2; @if fragment.uv2
	vec4 color; // of the vertices @if fragment.color
	vec3 custom; // from per_vertex() @if fragment.custom and per_vertex
	float time; // in seconds @if fragment.time
	bool srgb; // colours come and go as sRGB, not in linear light @if fragment.srgb
};

struct Surface {
	vec3 albedo;
	vec3 normal; @if not surface.bump
	vec3 bump; // the normal in the mesh's tangent space @if surface.bump
	float smoothness;
	float metallic;
	float occlusion; // the share of the ambient light that arrives @if surface.occlusion
	vec3 emission; @if surface.emission
};
