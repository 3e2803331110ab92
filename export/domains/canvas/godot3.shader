// ${description}.
// Put the material on a ColorRect or a Sprite. On any other shape, switch on World Space. @if not raw
// Put the material on a node that covers the screen. @if raw
shader_type canvas_item;

${uniforms}

@if not raw
// Godot 3 hides the camera in WORLD_MATRIX, so the scene's CameraLink sets these while a frame is drawn.
// Without it, the node itself stands for the world.
uniform bool camera_linked = false;
uniform mat4 view_to_world;

varying vec4 place; // in the node without its scale, and in the world
varying vec3 first_corner;
varying vec3 opposite_corner;
varying flat vec2 node_origin; // how far along its own axes the node's origin lies in the world @if canvas.origin
varying flat vec4 screen_axes; // screen UV per pixel of the node, along its x and along its y @if to_screen or canvas.pixel
@end

@include ../../godot/unpack_normal.glsl

${includes}

${types}

@include to_screen.glsl

@if screen or canvas.screen_uv
// Godot 3's screen has y up.
vec2 flip_screen(vec2 uv) {
	return vec2(uv.x, 1.0 - uv.y);
}
@end

@if screen
vec4 read_screen(sampler2D screen_texture, Canvas canvas, vec2 uv) {
@if raw
	return textureLod(screen_texture, flip_screen(uv), 0.0);
@else
	vec4 color = textureLod(screen_texture, flip_screen(uv), 0.0);
	return vec4(color.rgb, min(color.a, 1.0)); // each lamp adds to the screen's alpha too
@end
}
@end

${code}

@if not raw
@include node_rect.glsl

void vertex() {
	mat4 to_view = WORLD_MATRIX * EXTRA_MATRIX;
	mat4 to_world = camera_linked ? view_to_world * to_view : mat4(1.0);
	mat4 to_clip = PROJECTION_MATRIX * (camera_linked ? inverse(view_to_world) : to_view); @if to_screen or canvas.pixel

	// Scaling the node makes more of the ${effect}, and does not stretch it.
	mat2 basis = mat2(to_world[0].xy, to_world[1].xy);
	vec2 scale = vec2(length(basis[0]), length(basis[1]));
	mat2 axes = world_space ? mat2(1.0) : mat2(basis[0] / scale.x, basis[1] / scale.y); @if canvas.origin or to_screen or canvas.pixel
	place = vec4(VERTEX * scale, basis * VERTEX + to_world[3].xy);
	first_corner = vec3(place.xy, 1.0) * float(VERTEX_ID % 4 == 0);
	opposite_corner = vec3(place.xy, 1.0) * float(VERTEX_ID % 4 == 2);
	node_origin = to_world[3].xy * axes; @if canvas.origin
@if to_screen or canvas.pixel
	mat2 in_clip = mat2(to_clip[0].xy, to_clip[1].xy) * axes;
	screen_axes = vec4(in_clip[0], in_clip[1]) * vec4(0.5, -0.5, 0.5, -0.5);
@end
}
@end

void fragment() {
	vec4 rect = node_rect(first_corner, opposite_corner, UV); @if not raw
	Canvas canvas;
	canvas.position = world_space ? place.zw : place.xy - rect.xy; @if not raw
	canvas.origin = world_space ? vec2(0.0) : node_origin + rect.xy; @if canvas.origin
	canvas.size = rect.zw; @if canvas.size
	canvas.to_edge = distance_to_edges(place.xy, rect); @if canvas.to_edge
	canvas.pixel = 1.0 / length(screen_axes.zw / SCREEN_PIXEL_SIZE); @if canvas.pixel
	canvas.tint = COLOR.rgb; @if canvas.tint
	canvas.uv = UV; @if canvas.uv
	canvas.screen_uv = flip_screen(SCREEN_UV); @if canvas.screen_uv or screen
	canvas.time = TIME; @if canvas.time
	canvas.screen_axes = screen_axes; @if to_screen
	canvas.empty_is_black = false; @if canvas.empty_is_black
@if raw
	COLOR = shade(SCREEN_TEXTURE, canvas);
@else
	Paint paint = shade(SCREEN_TEXTURE, canvas); @if screen
	Paint paint = shade(canvas); @if not screen
	paint.own.rgb *= COLOR.rgb; @if not canvas.tint
	paint.seen.rgb *= COLOR.rgb; @if not canvas.tint and screen

@if screen
	// MODULATE holds the CanvasModulate, and each lamp draws the node again. The screen has had both already.
	vec4 color = vec4(paint.own.rgb * MODULATE.rgb, paint.own.a) + paint.seen * float(!AT_LIGHT_PASS);
	COLOR = vec4(color.rgb / max(color.a, 1e-6), color.a * COLOR.a * MODULATE.a);
@else
	COLOR = vec4(paint.own.rgb / max(paint.own.a, 1e-6), paint.own.a * COLOR.a);
@end
@end
}
