// Reflective 2D water. Put the material on a ColorRect or a Sprite: the waterline runs just under its top edge.
// On any other shape, switch on World Space.
shader_type canvas_item;

${uniforms}

// Godot 3 hides the camera in WORLD_MATRIX, so the scene's CameraLink sets these while a frame is drawn.
// Without it, the node itself stands for the world.
uniform bool camera_linked = false;
uniform mat4 view_to_world;

varying vec4 place; // in the node without its scale, and in the world
varying vec3 first_corner;
varying vec3 opposite_corner;
varying flat float origin_along; // how far along the waterline the node's origin lies in the world
varying flat vec4 screen_axes; // screen UV per pixel of water, along its x and along its y

${core}

${material}

${node_rect}

// Each lamp adds to the screen's alpha too.
vec4 read_screen(sampler2D screen, vec2 uv) {
	vec4 color = textureLod(screen, uv, 0.0);
	return vec4(color.rgb, min(color.a, 1.0));
}

void vertex() {
	mat4 to_view = WORLD_MATRIX * EXTRA_MATRIX;
	mat4 to_world = camera_linked ? view_to_world * to_view : mat4(1.0);
	mat4 to_clip = PROJECTION_MATRIX * (camera_linked ? inverse(view_to_world) : to_view);

	// Scaling the node makes more water, not bigger waves.
	vec2 scale = vec2(length(to_world[0].xy), length(to_world[1].xy));
	vec4 axes = world_space ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(to_world[0].xy / scale.x, to_world[1].xy / scale.y);
	place = vec4(VERTEX * scale, (to_world * vec4(VERTEX, 0.0, 1.0)).xy);
	first_corner = vec3(place.xy, 1.0) * float(VERTEX_ID % 4 == 0);
	opposite_corner = vec3(place.xy, 1.0) * float(VERTEX_ID % 4 == 2);
	origin_along = dot(to_world[3].xy, axes.xy);
	screen_axes = 0.5 * vec4((to_clip * vec4(axes.xy, 0.0, 0.0)).xy, (to_clip * vec4(axes.zw, 0.0, 0.0)).xy);
}

void fragment() {
	vec4 rect = node_rect(first_corner, opposite_corner, UV);
	vec2 here = world_space ? place.zw : place.xy - rect.xy;
	Water water = find_water(here, world_space ? 0.0 : origin_along + rect.x, distance_to_side(place.x, rect), TIME);
	Paint paint = paint_water(
		water,
		read_screen(SCREEN_TEXTURE, SCREEN_UV + to_screen(water.behind - here, screen_axes)),
		read_screen(SCREEN_TEXTURE, SCREEN_UV + to_screen(water.mirror - here, screen_axes)),
		SCREEN_UV + to_screen(water.still_mirror - here, screen_axes),
		1.0 / length(screen_axes.zw / SCREEN_PIXEL_SIZE),
		COLOR.rgb);

	// MODULATE holds the CanvasModulate, and each lamp draws the node again. The screen has had both already.
	vec4 color = vec4(paint.own.rgb * MODULATE.rgb, paint.own.a) + paint.seen * float(!AT_LIGHT_PASS);
	COLOR = vec4(color.rgb / max(color.a, 1e-6), color.a * COLOR.a * MODULATE.a);
}
