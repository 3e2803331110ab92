// Classic triplanar rock with snow. The bumps are used in tangent space, so the mesh needs tangents.
shader_type spatial;
render_mode ${lighting};

${uniforms}

varying vec3 world_position;
varying vec3 world_normal;
varying vec3 world_tangent;
varying vec3 world_binormal;
varying vec3 plane_weights;

${unpack_normal}

${core}

${material}

void vertex() {
	mat3 basis = mat3(MODEL_MATRIX[0].xyz, MODEL_MATRIX[1].xyz, MODEL_MATRIX[2].xyz);
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world_normal = normalize(NORMAL * inverse(basis));
	world_tangent = normalize(basis * TANGENT);
	// As Unity does it: square to the other two in the world, on the side that the mesh and any mirroring give.
	world_binormal = cross(world_normal, world_tangent);
	world_binormal *= sign(dot(world_binormal, basis * BINORMAL));
	plane_weights = rock_weights(NORMAL);
}

void fragment() {
	vec3 bump = rock_bump(world_position, plane_weights);
	vec3 bumped = bump.x * world_tangent + bump.y * world_binormal + bump.z * world_normal;
	ALBEDO = rock_albedo(world_position, world_normal, plane_weights);
	NORMAL = (VIEW_MATRIX * vec4(normalize(bumped), 0.0)).xyz;
	ROUGHNESS = 1.0 - smoothness;
	METALLIC = metallic;
}
