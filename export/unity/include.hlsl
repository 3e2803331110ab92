// The maths of the ${effect}, as functions that other shaders can include too. @if not overlay
@if overlay
// ${description}, for a shader of your own or for Shader Graph. The ${Prefix} component gives it its values.
// Include it after Unity's own includes, and before lighting call:
//
//     ${prefix}_cover(world_position, world_normal, albedo, smoothness, metallic);
@end
#ifndef ${guard}
#define ${guard}

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl" @if urp and not overlay
#include "UnityCG.cginc" @if not urp and not overlay

#ifndef SHADERKIT_CONVENTIONS_INCLUDED
#define SHADERKIT_CONVENTIONS_INCLUDED

// Unity's own conversions are approximations, which would shift dark colours.
float3 decode_srgb(float3 color) {
    return lerp(color / 12.92, pow(abs(color + 0.055) / 1.055, 2.4), step(0.04045, color));
}

float3 encode_srgb(float3 color) {
    return lerp(color * 12.92, 1.055 * pow(abs(color), 1.0 / 2.4) - 0.055, step(0.0031308, color));
}

float4 decode_srgb(float4 color) {
    return float4(decode_srgb(color.rgb), color.a);
}

float4 encode_srgb(float4 color) {
    return float4(encode_srgb(color.rgb), color.a);
}

// To and from the project's colour space, so that Gamma and Linear projects get the same colours.
#ifdef UNITY_COLORSPACE_GAMMA
    #define TO_SRGB(color) (color)
    #define FROM_SRGB(color) (color)
    #define TO_LINEAR(color) decode_srgb(color)
    #define FROM_LINEAR(color) encode_srgb(color)
#else
    #define TO_SRGB(color) encode_srgb(color)
    #define FROM_SRGB(color) decode_srgb(color)
    #define TO_LINEAR(color) (color)
    #define FROM_LINEAR(color) (color)
#endif

// From Unity's left-handed axes to the right-handed ones of the functions below, and back.
float3 flip_x(float3 v) {
    return float3(-v.x, v.yz);
}

float4 flip_x(float4 v) {
    return float4(-v.x, v.yzw);
}

// Reads a texture with v running down from its top edge.
float4 sample_map(sampler2D map, float2 uv) {
    return tex2D(map, float2(uv.x, 1.0 - uv.y));
}

float4 sample_color(sampler2D map, float2 uv) {
    float4 color = sample_map(map, uv);
    return TO_LINEAR(color);
}

#endif // SHADERKIT_CONVENTIONS_INCLUDED

@if mod
#define floored_mod(x, y) ((x) - (y) * floor((x) / (y)))
@end
@if textureLod
#define sample_lod(map, uv, lod) tex2Dlod(map, float4((uv).x, 1.0 - (uv).y, 0.0, lod))
@end
@if textureGrad or sample_color_grad
#define flip_v(v) ((v) * float2(1.0, -1.0))
#define sample_grad(map, uv, dx, dy) tex2Dgrad(map, flip_v(uv) + float2(0.0, 1.0), flip_v(dx), flip_v(dy))
#define sample_color_grad(map, uv, dx, dy) TO_LINEAR(sample_grad(map, uv, dx, dy))
@end

${includes}

#endif // ${guard}
