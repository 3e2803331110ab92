// Tells the water two things that Godot tells no shader: the CanvasModulate, and whether the viewport is transparent.
// Its parent clips it, so it draws on three texels of the screen's copy, and never on the screen.
shader_type canvas_item;
render_mode blend_disabled, skip_vertex_transform;

uniform sampler2D screen_texture : hint_screen_texture, filter_nearest;

void vertex() {
	vec2 corner = vec2(float(VERTEX_ID > 1), float(VERTEX_ID == 1 || VERTEX_ID == 2));
	VERTEX = (inverse(CANVAS_MATRIX) * vec4(12.0 * corner - 4.0, 0.0, 1.0)).xy;
}

void fragment() {
	if (FRAGCOORD.x > 3.0 || FRAGCOORD.y > 1.0) {
		discard;
	}
	// Godot multiplies these greys by the CanvasModulate. Their alphas mark them as the meter's.
	COLOR = FRAGCOORD.x < 1.0 ? vec4(1.0, 1.0, 1.0, 1.0 / 3.0) : vec4(16.0, 16.0, 16.0, 0.0);
	if (FRAGCOORD.x > 2.0) {
		// While clipped, Forward+ and Mobile read the screen itself, which still has its alpha.
		float least = 1.0;
		for (int i = 0; i < 64; i++) {
			least = min(least, textureLod(screen_texture, vec2(float(i % 8), float(i / 8)) / 7.0, 0.0).a);
		}
		COLOR = vec4(0.2, 0.2, 0.2, least == 0.0 ? 1.0 / 3.0 : 0.0);
	}
}

void light() {
	LIGHT = vec4(0.0);
}
