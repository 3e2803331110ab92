// ${description}.
// Put the material on a ColorRect or a Sprite2D. On any other shape, switch on World Space. @if not raw
// Put the material on a node that covers the screen. @if raw
shader_type canvas_item;

uniform sampler2D screen_texture : hint_screen_texture, repeat_disable, filter_linear; @if screen

${uniforms}

@if not raw
group_uniforms Internal;
/** Leave this as it is. Godot darkens it in an HDR 2D viewport, which tells the ${effect} to expect linear light. */
uniform vec4 half_grey : source_color = vec4(0.5, 0.5, 0.5, 1.0);
group_uniforms;

varying vec4 place; // in the node without its scale, and in the world
varying vec3 first_corner;
varying vec3 opposite_corner;
varying flat vec2 node_origin; // how far along its own axes the node's origin lies in the world @if canvas.origin
varying flat vec4 screen_axes; // screen pixels per pixel of the node, along its x and along its y @if to_screen or canvas.pixel
varying vec4 node_color;
varying vec3 lamp_color; // what a lamp brightens @if screen

// Colours are mixed in sRGB, so that they look the same with and without HDR 2D.
bool is_hdr() {
	return half_grey.r < 0.35;
}

vec4 to_srgb(vec4 color) {
	if (is_hdr()) {
		color.rgb = mix(12.92 * color.rgb, 1.055 * pow(abs(color.rgb), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color.rgb));
	}
	return color;
}

vec3 from_srgb(vec3 color) {
	if (is_hdr()) {
		color = mix(color / 12.92, pow(abs(color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
	}
	return color;
}
@end

@include ../../godot/unpack_normal.glsl

${includes}

@if screen and not raw
// The scene's LightMeter leaves the CanvasModulate in the first three texels of the screen's copy.
struct Meter {
	bool present;
	vec3 ambient;
};

Meter read_meter() {
	vec4 normal = texelFetch(screen_texture, ivec2(0, 0), 0);
	vec4 dim = texelFetch(screen_texture, ivec2(1, 0), 0);
	Meter meter = Meter(normal.a > 0.0 && normal.a < 0.34 && dim.a == 0.0, vec3(1.0));
	if (meter.present) {
		vec4 bright = texelFetch(screen_texture, ivec2(2, 0), 0);
		meter.ambient = mix(dim.rgb / 16.0, normal.rgb, step(1.0, dim.rgb));
		meter.ambient = mix(meter.ambient, 5.0 * bright.rgb, step(0.21, bright.rgb));
	}
	return meter;
}
@end

${types}

@include to_screen.glsl

@if screen and not raw
vec4 screen_texel(ivec2 texel, vec2 size) {
	return to_srgb(texelFetch(screen_texture, clamp(texel, ivec2(0), ivec2(size) - 1), 0));
}

vec4 read_screen(Canvas canvas, vec2 uv) {
	vec2 size = vec2(textureSize(screen_texture, 0));
	vec2 texel = uv * size - 0.5;
	if (canvas.meter.present && texel.x < 3.0) {
		texel.y = max(texel.y, 1.0);
	}
	vec4 color;
	if (is_hdr()) { // filtered by hand, on sRGB values
		ivec2 first = ivec2(floor(texel));
		vec2 share = fract(texel);
		color = mix(
			mix(screen_texel(first, size), screen_texel(first + ivec2(1, 0), size), share.x),
			mix(screen_texel(first + ivec2(0, 1), size), screen_texel(first + 1, size), share.x),
			share.y);
	} else {
		color = textureLod(screen_texture, (texel + 0.5) / size, 0.0);
	}
	// Where there is no copy, Godot binds a tiny white texture.
	return size.x <= 4.0 ? vec4(0.0) : vec4(color.rgb, min(color.a, 1.0));
}
@end
@if raw
vec4 read_screen(Canvas canvas, vec2 uv) {
	return textureLod(screen_texture, uv, 0.0);
}
@end

${code}

@if not raw
@include node_rect.glsl

void vertex() {
	// Scaling the node makes more of the ${effect}, and does not stretch it.
	mat2 basis = mat2(MODEL_MATRIX[0].xy, MODEL_MATRIX[1].xy);
	vec2 scale = vec2(length(basis[0]), length(basis[1]));
	mat2 axes = world_space ? mat2(1.0) : mat2(basis[0] / scale.x, basis[1] / scale.y); @if canvas.origin or to_screen or canvas.pixel
	place = vec4(VERTEX * scale, basis * VERTEX + MODEL_MATRIX[3].xy);
	first_corner = vec3(place.xy, 1.0) * float(VERTEX_ID == 0);
	opposite_corner = vec3(place.xy, 1.0) * float(VERTEX_ID == 2);
	node_origin = MODEL_MATRIX[3].xy * axes; @if canvas.origin
@if to_screen or canvas.pixel
	mat2 on_canvas = mat2(CANVAS_MATRIX[0].xy, CANVAS_MATRIX[1].xy) * axes;
	screen_axes = vec4(on_canvas[0], on_canvas[1]);
@end
	node_color = to_srgb(COLOR);
}
@end

void fragment() {
	vec4 rect = node_rect(first_corner, opposite_corner, UV); @if not raw
	Canvas canvas;
	canvas.position = world_space ? place.zw : place.xy - rect.xy; @if not raw
	canvas.origin = world_space ? vec2(0.0) : node_origin + rect.xy; @if canvas.origin
	canvas.size = rect.zw; @if canvas.size
	canvas.to_edge = distance_to_edges(place.xy, rect); @if canvas.to_edge
	canvas.pixel = 1.0 / length(screen_axes.zw); @if canvas.pixel
	canvas.tint = node_color.rgb; @if canvas.tint
	canvas.uv = UV; @if canvas.uv
	canvas.screen_uv = SCREEN_UV; @if canvas.screen_uv or screen
	canvas.time = TIME; @if canvas.time
	canvas.screen_axes = screen_axes * SCREEN_PIXEL_SIZE.xyxy; @if to_screen
	canvas.meter = read_meter(); @if screen and not raw
	canvas.empty_is_black = !canvas.meter.present; @if canvas.empty_is_black
@if raw
	COLOR = shade(canvas);
}
@else
	Paint paint = shade(canvas);
	paint.own.rgb *= node_color.rgb; @if not canvas.tint
	paint.seen.rgb *= node_color.rgb; @if not canvas.tint and screen

@if screen
	// Godot is about to multiply COLOR by the ambient light. What was read from the screen has had it once already.
	float alpha = paint.own.a + paint.seen.a;
	float whole = max(alpha, 1e-6);
	vec4 own = paint.own / whole;
	vec3 seen = paint.seen.rgb / whole;
	vec3 ambient = max(canvas.meter.ambient, 1e-4);
	COLOR = vec4(from_srgb(own.rgb * to_srgb(vec4(ambient, 1.0)).rgb + seen) / ambient, alpha * node_color.a);
	// With no ambient light at all, COLOR is lost, and only a lamp can show what was read.
	lamp_color = own.a * from_srgb(own.rgb / max(own.a, 1e-6)) + from_srgb(seen) * step(canvas.meter.ambient, vec3(0.0));
}

void light() {
	// So little alpha makes a lamp in Mix mode add too, where it would paint over what was read.
	SHADOW_MODULATE = vec4(256.0 * lamp_color, 1.0);
	vec3 lamp = LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY);
	LIGHT = vec4(256.0 * lamp_color * lamp, LIGHT_COLOR.a / 256.0);
}
@else
	COLOR = vec4(from_srgb(paint.own.rgb / max(paint.own.a, 1e-6)), paint.own.a * node_color.a);
}
@end
@end
