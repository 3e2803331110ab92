// The effect in the editor: one node over a picture. Lengths are the world's pixels, with y down.
uniform vec2 sk_screen; // its size, in its own pixels
uniform vec2 sk_pan; // the point at its top left corner
uniform float sk_zoom;
uniform vec4 sk_node; // its corner and its size
uniform float sk_headroom; // how far above the node its script draws
uniform float sk_time;

${effect}

@if vertex
void main() {
	vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
	vec2 uv = (sk_node.xy + mix(vec2(0.0, -sk_headroom), sk_node.zw, corner) - sk_pan) * sk_zoom / sk_screen;
	gl_Position = vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
}
@else
out vec4 sk_result;

void main() {
	vec2 sk_pixel = vec2(gl_FragCoord.x, sk_screen.y - gl_FragCoord.y);
	vec2 sk_in_node = sk_pixel / sk_zoom + (sk_pan - sk_node.xy);
	Canvas sk;
	sk.position = world_space ? sk_in_node + sk_node.xy : sk_in_node; @if not raw
	sk.origin = world_space ? vec2(0.0) : sk_node.xy; @if canvas.origin
	sk.size = sk_node.zw; @if canvas.size
	sk.to_edge = min(sk_in_node, sk_node.zw - sk_in_node); @if canvas.to_edge
	sk.pixel = 1.0 / sk_zoom; @if canvas.pixel
	sk.tint = vec3(1.0); @if canvas.tint
	sk.empty_is_black = false; @if canvas.empty_is_black
	sk.uv = sk_in_node / sk_node.zw; @if canvas.uv
	sk.screen_uv = sk_pixel / sk_screen; @if canvas.screen_uv or screen
	sk.time = sk_time; @if canvas.time
	sk.screen_axes = vec4(sk_zoom, 0.0, 0.0, sk_zoom) / sk_screen.xyxy; @if to_screen
@if raw
	sk_result = shade(sk);
@else
	Paint paint = shade(sk);
	vec4 whole = paint.own + paint.seen;
	sk_result = vec4(whole.rgb / max(whole.a, 1e-6), whole.a);
@end
}
@end
