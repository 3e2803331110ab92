${types}

@if screen or canvas.screen_uv
// From clip space to the screen, which runs from 0 to 1 with y down. Unity may draw upside down.
float2 screen_axes() {
    return float2(0.5, -0.5 * _ProjectionParams.x);
}

float2 clip_to_screen(float4 position) {
    return 0.5 + screen_axes() * position.xy / position.w;
}
@end

@if to_screen
// Where a position lies on the screen. It is placed in the world and then projected, so it suits any camera.
float2 to_screen(Canvas canvas, float2 position) {
    float2 offset = position - canvas.position;
    return clip_to_screen(canvas.clip_here + offset.x * canvas.clip_right + offset.y * canvas.clip_down);
}
@end

@include read_screen.hlsl @if screen

${code}

@include lights_2d.hlsl @if urp and not raw

struct Attributes {
    float4 position : POSITION;
    float4 color : COLOR; @if not raw
    float2 uv : TEXCOORD0; @if canvas.uv
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 position : SV_POSITION;
    float4 color : COLOR; @if not raw
    float2 here : TEXCOORD0; // in pixels, with y down, from the corner that the ${effect} is measured from @if not raw
    float4 clip : TEXCOORD1;
    float4 clip_right : TEXCOORD2; // what one of those pixels adds to `clip` @if to_screen
    float4 clip_down : TEXCOORD3; @if to_screen
    float2 origin : TEXCOORD4; // that corner from the world's origin @if canvas.origin
    float4 rect : TEXCOORD5; // this point from the middle, and the size @if canvas.size or canvas.to_edge
    float2 uv : TEXCOORD6; @if canvas.uv
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings vert(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float4 world = mul(UNITY_MATRIX_M, float4(input.position.xyz, 1.0));
    output.position = mul(UNITY_MATRIX_VP, world);
    output.clip = output.position;
    output.uv = float2(input.uv.x, 1.0 - input.uv.y); @if canvas.uv
@if not raw

    // The mesh is one unit across and centred, as the prefab's is. Scaling it makes more of the ${effect}.
    float4 right = mul(UNITY_MATRIX_M, float4(1.0, 0.0, 0.0, 0.0));
    float4 down = mul(UNITY_MATRIX_M, float4(0.0, -1.0, 0.0, 0.0));
    float2 size = float2(length(right), length(down)) * _PixelsPerUnit;
    output.here = float2(0.5 + input.position.x, 0.5 - input.position.y) * size;
    output.rect = float4(input.position.xy * size, size); @if canvas.size or canvas.to_edge
    right = normalize(right); @if to_screen or canvas.origin
    down = normalize(down); @if to_screen or canvas.origin
    if (_WorldSpace != 0.0) {
        output.here = float2(world.x, -world.y) * _PixelsPerUnit;
        right = float4(1.0, 0.0, 0.0, 0.0); @if to_screen or canvas.origin
        down = float4(0.0, -1.0, 0.0, 0.0); @if to_screen or canvas.origin
    }
    output.origin = float2(dot(world, right), dot(world, down)) * _PixelsPerUnit - output.here; @if canvas.origin
    output.clip_right = mul(UNITY_MATRIX_VP, right / _PixelsPerUnit); @if to_screen
    output.clip_down = mul(UNITY_MATRIX_VP, down / _PixelsPerUnit); @if to_screen

    float4 color = input.color * renderer_color(); @if urp
    output.color = TO_SRGB(color); @if urp
    output.color = TO_SRGB(input.color); @if not urp
@end
    return output;
}

@if not raw
float4 unpremultiplied(float4 color) {
    return float4(color.rgb / max(color.a, 1e-6), color.a);
}
@end

float4 frag(Varyings input) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    Canvas canvas;
    canvas.position = input.here; @if not raw
    canvas.origin = input.origin; @if canvas.origin
    canvas.size = input.rect.zw; @if canvas.size
    canvas.to_edge = abs(0.5 * input.rect.zw - abs(input.rect.xy)); @if canvas.to_edge
    canvas.pixel = length(float2(ddx(input.here.y), ddy(input.here.y))); @if canvas.pixel
    canvas.tint = input.color.rgb; @if canvas.tint
    canvas.empty_is_black = false; @if canvas.empty_is_black
    canvas.uv = input.uv; @if canvas.uv
    canvas.screen_uv = clip_to_screen(input.clip); @if canvas.screen_uv or raw
    canvas.time = _Time.y; @if canvas.time
@if to_screen
    canvas.clip_here = input.clip;
    canvas.clip_right = input.clip_right;
    canvas.clip_down = input.clip_down;
@end
@if raw
    float4 color = shade(canvas);

    // Translucent colours are blended here, since a Linear project would blend them in linear light.
    color = float4(lerp(screen_srgb(in_copy(canvas.screen_uv)).rgb, color.rgb, color.a), 1.0);
@else
    Paint paint = shade(canvas);
@if urp

    // What was read from the screen has been lit already. @if screen
    float4 projected = ComputeScreenPos(input.clip);
    float4 light = light_at(projected.xy / projected.w);
    paint.own.rgb *= TO_SRGB(light).rgb;
@end
    float4 sum = paint.own + paint.seen; @if screen
    float4 sum = paint.own; @if not screen
    sum.rgb *= input.color.rgb; @if not canvas.tint
    float4 color = unpremultiplied(sum);
    color.a *= input.color.a;
@end
    return FROM_SRGB(color);
}
