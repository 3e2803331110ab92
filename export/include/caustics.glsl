// The net of light that ripples throw on a bed, from 0 to 1. Two layers of cells slide over each other.
float caustic_net(sampler2D cells, vec2 uv, vec2 scroll) {
	float first = textureLod(cells, uv + scroll, 0.0).r;
	float second = textureLod(cells, 0.77 * uv.yx - scroll + 0.4, 0.0).r;
	vec2 lines = 1.0 - smoothstep(0.0, 0.3, vec2(first, second));
	lines *= lines;
	return 0.4 * lines.x + 0.2 * lines.y + 0.6 * lines.x * lines.y;
}
