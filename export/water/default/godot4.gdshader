// Reflective 2D water. Put the material on a ColorRect or a Sprite2D: the waterline runs just under its top edge.
// On any other shape, switch on World Space.
shader_type canvas_item;

uniform sampler2D screen_texture : hint_screen_texture, repeat_disable, filter_linear;

${uniforms}

group_uniforms Internal;
/** Leave this as it is. Godot darkens it in an HDR 2D viewport, which tells the water to expect linear light. */
uniform vec4 half_grey : source_color = vec4(0.5, 0.5, 0.5, 1.0);
group_uniforms;

varying vec4 place; // in the node without its scale, and in the world
varying vec3 first_corner;
varying vec3 opposite_corner;
varying flat float origin_along; // how far along the waterline the node's origin lies in the world
varying flat vec4 screen_axes; // screen pixels per pixel of water, along its x and along its y
varying vec4 node_color;
varying vec3 lamp_color; // what a lamp brightens

// The water is mixed in sRGB, so that it looks the same with and without HDR 2D.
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

${core}

${material}

${node_rect}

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

vec4 screen_texel(vec2 texel, vec2 size) {
	return to_srgb(texelFetch(screen_texture, ivec2(clamp(texel, vec2(0.0), size - 1.0)), 0));
}

vec4 read_screen(vec2 uv, Meter meter) {
	vec2 size = vec2(textureSize(screen_texture, 0));
	vec2 texel = uv * size - 0.5;
	if (meter.present && texel.x < 3.0) {
		texel.y = max(texel.y, 1.0);
	}
	vec4 color;
	if (is_hdr()) { // filtered by hand, on sRGB values
		vec2 first = floor(texel);
		vec2 share = texel - first;
		color = mix(
			mix(screen_texel(first, size), screen_texel(first + vec2(1.0, 0.0), size), share.x),
			mix(screen_texel(first + vec2(0.0, 1.0), size), screen_texel(first + 1.0, size), share.x),
			share.y);
	} else {
		color = textureLod(screen_texture, (texel + 0.5) / size, 0.0);
	}
	// Where there is no copy, Godot binds a tiny white texture.
	return size.x <= 4.0 ? vec4(0.0) : vec4(color.rgb, min(color.a, 1.0));
}

void vertex() {
	// Scaling the node makes more water, not bigger waves.
	vec2 scale = vec2(length(MODEL_MATRIX[0].xy), length(MODEL_MATRIX[1].xy));
	vec4 axes = world_space ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(MODEL_MATRIX[0].xy / scale.x, MODEL_MATRIX[1].xy / scale.y);
	place = vec4(VERTEX * scale, (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy);
	first_corner = vec3(place.xy, 1.0) * float(VERTEX_ID == 0);
	opposite_corner = vec3(place.xy, 1.0) * float(VERTEX_ID == 2);
	origin_along = dot(MODEL_MATRIX[3].xy, axes.xy);
	screen_axes = vec4((CANVAS_MATRIX * vec4(axes.xy, 0.0, 0.0)).xy, (CANVAS_MATRIX * vec4(axes.zw, 0.0, 0.0)).xy);
	node_color = to_srgb(COLOR);
}

void fragment() {
	vec4 rect = node_rect(first_corner, opposite_corner, UV);
	vec2 here = world_space ? place.zw : place.xy - rect.xy;
	Water water = find_water(here, world_space ? 0.0 : origin_along + rect.x, distance_to_side(place.x, rect), TIME);

	Meter meter = read_meter();
	vec4 axes = screen_axes * SCREEN_PIXEL_SIZE.xyxy;
	vec4 behind = read_screen(SCREEN_UV + to_screen(water.behind - here, axes), meter);
	vec4 mirrored = read_screen(SCREEN_UV + to_screen(water.mirror - here, axes), meter);
	if (!meter.present && behind.rgb + mirrored.rgb == vec3(0.0)) { // with no meter, empty may read as black
		behind = vec4(0.0);
		mirrored = vec4(0.0);
	}
	vec2 mirror_uv = SCREEN_UV + to_screen(water.still_mirror - here, axes);
	Paint paint = paint_water(water, behind, mirrored, mirror_uv, 1.0 / length(screen_axes.zw), node_color.rgb);

	// Godot is about to multiply COLOR by the ambient light. What was read from the screen has had it once already.
	float alpha = paint.own.a + paint.seen.a;
	vec4 own = paint.own / max(alpha, 1e-6);
	vec3 seen = paint.seen.rgb / max(alpha, 1e-6);
	vec3 ambient = max(meter.ambient, 1e-4);
	COLOR = vec4(from_srgb(own.rgb * to_srgb(vec4(ambient, 1.0)).rgb + seen) / ambient, alpha * node_color.a);

	// With no ambient light at all, COLOR is lost, and only a lamp can show the reflection.
	lamp_color = own.a * from_srgb(own.rgb / max(own.a, 1e-6)) + from_srgb(seen) * step(meter.ambient, vec3(0.0));
}

void light() {
	// So little alpha makes a lamp in Mix mode add too, where it would paint over the reflection.
	SHADOW_MODULATE = vec4(256.0 * lamp_color, 1.0);
	vec3 lamp = LIGHT_COLOR.rgb * (LIGHT_IS_DIRECTIONAL ? 1.0 : LIGHT_ENERGY);
	LIGHT = vec4(256.0 * lamp_color * lamp, LIGHT_COLOR.a / 256.0);
}
