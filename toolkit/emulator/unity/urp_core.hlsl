// For URP's Core.hlsl.
#ifndef STAND_IN_URP_CORE
#define STAND_IN_URP_CORE
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

// A texture is always read as it was imported: samplers are declared, and no more.
#define PI 3.14159265
#define TEXTURE2D(name) sampler2D name
#define TEXTURE2D_X(name) sampler2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) tex2D(name, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, lod) tex2Dlod(name, float4(uv, 0.0, lod))
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD

float4 unity_SpriteColor, unity_SpriteProps;
float4x4 unity_MatrixPreviousM, _PrevViewProjMatrix, _NonJitteredViewProjMatrix;
float4 unity_MotionVectorsParams;
#define UNITY_PREV_MATRIX_M unity_MatrixPreviousM

struct VertexPositionInputs { float3 positionWS, positionVS; float4 positionCS, positionNDC; };
struct VertexNormalInputs { float3 tangentWS, bitangentWS, normalWS; };

float4 GetScaledScreenParams() { return _ScreenParams; }
float3 TransformObjectToWorld(float3 p) { return mul(unity_ObjectToWorld, float4(p, 1.0)).xyz; }
float4 TransformWorldToHClip(float3 p) { return mul(unity_MatrixVP, float4(p, 1.0)); }
float4 TransformObjectToHClip(float3 p) { return TransformWorldToHClip(TransformObjectToWorld(p)); }
float3 TransformObjectToWorldNormal(float3 n) { return normalize(mul(n, (float3x3)unity_WorldToObject)); }

VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent) {
    VertexNormalInputs frame;
    frame.normalWS = TransformObjectToWorldNormal(normal);
    frame.tangentWS = normalize(mul((float3x3)unity_ObjectToWorld, tangent.xyz));
    frame.bitangentWS = cross(frame.normalWS, frame.tangentWS) * tangent.w * unity_WorldTransformParams.w;
    return frame;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal) {
    VertexNormalInputs frame = {float3(1.0, 0.0, 0.0), float3(0.0, 1.0, 0.0), TransformObjectToWorldNormal(normal)};
    return frame;
}

#endif
