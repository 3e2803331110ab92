// For URP's Lighting.hlsl. Nothing is lit: the lighting functions keep the surface and return its albedo.
// Each input of the lighting is a marker, and one that does not arrive where it belongs spoils that albedo.
#ifndef STAND_IN_URP_LIGHTING
#define STAND_IN_URP_LIGHTING
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

struct SurfaceData {
    float3 albedo, specular, normalTS, emission;
    float metallic, smoothness, occlusion, alpha, clearCoatMask, clearCoatSmoothness;
};

struct InputData {
    float3 positionWS, normalWS, viewDirectionWS, vertexLighting, bakedGI;
    float4 positionCS, shadowCoord, shadowMask;
    float2 normalizedScreenSpaceUV;
    float fogCoord;
};

float4 unity_LightmapST, unity_DynamicLightmapST;
#define DECLARE_LIGHTMAP_OR_SH(lightmap, sh, index) float3 sh : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, tiling, result)
#define OUTPUT_SH(normal, result) result = 1.0
#define SAMPLE_GI(lightmap, sh, normal) (sh * normal)
#define SAMPLE_SHADOWMASK(lightmap) 1.0

float3 VertexLighting(float3 position, float3 normal) { return float3(2.0, 3.0, 5.0); }
float ComputeFogFactor(float depth) { return 3.0; }
float InitializeInputDataFog(float4 position, float factor) { return factor * position.w; }
float3 MixFog(float3 color, float factor) { return color * factor / 3.0; }
float2 GetNormalizedScreenSpaceUV(float4 position) { return 4.0; }
float4 GetShadowCoord(VertexPositionInputs place) { return place.positionCS + float4(place.positionWS, 0.0); }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(_WorldSpaceCameraPos - position); }
float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) { return position; }

static bool lit;
static float3 lit_position, lit_normal, lit_emission;
static float lit_smoothness, lit_metallic, lit_occlusion;

float4 UniversalFragmentPBR(InputData data, SurfaceData surface) {
    lit = true;
    lit_position = data.positionWS;
    lit_normal = data.normalWS;
    lit_smoothness = surface.smoothness;
    lit_metallic = surface.metallic;
    lit_occlusion = surface.occlusion;
    lit_emission = surface.emission;
    float4 shadow = TransformWorldToHClip(data.positionWS) + float4(data.positionWS, 0.0);
    float astray = distance(data.viewDirectionWS, GetWorldSpaceNormalizeViewDir(data.positionWS))
        + distance(data.shadowCoord, shadow)
        + distance(data.bakedGI, data.normalWS) + abs(length(data.normalWS) - 1.0) + length(data.shadowMask - 1.0)
        + length(data.vertexLighting - float3(2.0, 3.0, 5.0)) + length(data.normalizedScreenSpaceUV - 4.0);
    return float4(surface.albedo + astray, surface.alpha);
}

#define UniversalFragmentBlinnPhong UniversalFragmentPBR

#endif
