// In this pipeline a sprite's colour is in its vertices, and sprites are not lit.
float4 renderer_color() {
    return 1.0;
}

float4 light_at(float2 uv) {
    return 1.0;
}
