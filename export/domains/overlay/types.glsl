// Space is the world's, right-handed with y up, and lengths are in metres. Colours are linear light.
struct Fragment {
	vec3 position;
	vec3 normal;
	vec3 camera; // where the camera is
	vec3 sky; // of unit length, toward where the snow comes from
	vec2 pattern; // metres across the ground, which stay on an object that moves
	float patterned; // 0 on a skinned mesh, which no pattern can follow, and else 1
	float amount; // the node's, from 0 to 1
	float time; // in seconds @if fragment.time
};

// What is laid over the surface's own material.
struct Coat {
	vec3 albedo;
	vec3 normal;
	float smoothness;
	float alpha;
};
