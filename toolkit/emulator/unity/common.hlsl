// What both pipelines declare. There is one instance and one eye.
#ifndef STAND_IN_COMMON
#define STAND_IN_COMMON

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_BRANCH
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)

float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4x4 unity_MatrixV, unity_MatrixVP;
float4 unity_WorldTransformParams;
float4 _Time;
float4 _ProjectionParams;
float4 _ScreenParams;
float3 _WorldSpaceCameraPos;
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_VP unity_MatrixVP

float3 UnpackNormal(float4 texel) {
    float2 tilt = float2(texel.r * texel.a, texel.g) * 2.0 - 1.0;
    return float3(tilt, sqrt(1.0 - saturate(dot(tilt, tilt))));
}

float4 ComputeScreenPos(float4 p) {
    return float4(0.5 * (float2(p.x, p.y * _ProjectionParams.x) + p.w), p.zw);
}

#endif
