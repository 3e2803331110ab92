@if converts_colors or global_colors
vec4 decode_srgb(vec4 color) {
	vec3 curve = pow(abs(color.rgb + 0.055) / 1.055, vec3(2.4));
	return vec4(mix(color.rgb / 12.92, curve, step(0.04045, color.rgb)), color.a);
}
@end

@if global_colors
// A global colour comes as sRGB in every renderer.
vec4 from_global(vec4 color) {
	return decode_srgb(color); @if converts_colors
	return bool(colors_are_srgb) ? color : decode_srgb(color); @if not converts_colors
}
@end

@if converts_colors
// Compatibility's colours are sRGB. The ${effect} works in linear light, so that every renderer draws the same.
vec4 to_linear(vec4 color) {
	return bool(colors_are_srgb) ? decode_srgb(color) : color;
}

vec3 from_linear(vec3 color) {
	vec3 curve = mix(12.92 * color, 1.055 * pow(abs(color), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
	return bool(colors_are_srgb) ? curve : color;
}
@end
