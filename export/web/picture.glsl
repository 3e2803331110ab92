// A picture over the whole view.
@if vertex
out vec2 sk_uv;

void main() {
	sk_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
	gl_Position = vec4(2.0 * sk_uv.x - 1.0, 1.0 - 2.0 * sk_uv.y, 0.0, 1.0);
}
@else
uniform sampler2D sk_picture;
in vec2 sk_uv;
out vec4 sk_result;

void main() {
	sk_result = texture(sk_picture, sk_uv);
}
@end
