// Opaque shaders leave anything in alpha, so only a pixel that is all zeros counts as empty. @if not raw
float4 screen_srgb(float2 uv) {
    float4 color = screen_pixel(uv);
    return float4(TO_SRGB(color).rgb, any(color)); @if not raw
    return float4(TO_SRGB(color).rgb, 1.0); @if raw
}

// Where a place on the screen lies in Unity's copy of it.
float2 in_copy(float2 uv) {
    return screen_point(float4((uv - 0.5) / screen_axes(), 0.0, 1.0)).xy;
}

// Filters by hand, on sRGB values. Unity's copy of the screen may be point sampled, or be in linear light.
float4 read_screen(Canvas canvas, float2 uv) {
    float2 size = screen_size();
    float2 pixel = clamp(in_copy(uv) * size - 0.5, 0.0, size - 1.0);
    float2 share = frac(pixel);
    float2 first = floor(pixel) + 0.5;
    float4 taps = float4(first / size, (first + 1.0) / size);
    return lerp(
        lerp(screen_srgb(taps.xy), screen_srgb(taps.zy), share.x),
        lerp(screen_srgb(taps.xw), screen_srgb(taps.zw), share.x),
        share.y);
}
