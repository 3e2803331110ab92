// For UnityCG.cginc.
#ifndef STAND_IN_CG
#define STAND_IN_CG
#include "UnityShaderVariables.cginc"

#define UNITY_PI 3.14159265
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 color : COLOR;
};

float4 UnityObjectToClipPos(float3 p) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(p, 1.0))); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(mul(n, (float3x3)unity_WorldToObject)); }

float3 stand_in_sky, stand_in_ambient; // zero in a drawing, since nothing is lit
float3 ShadeSH9(float4 normal) { return stand_in_sky * normal.xyz + stand_in_ambient * normal.w; }

float4 ComputeGrabScreenPos(float4 p) {
    #if UNITY_UV_STARTS_AT_TOP
        p.y = -p.y;
    #endif
    return float4(0.5 * (p.xy + p.w), p.zw);
}

#endif
