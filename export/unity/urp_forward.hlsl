#pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
#pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
#pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
#pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
#pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
#pragma multi_compile_fragment _ _REFLECTION_PROBE_BOX_PROJECTION
#pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION @if not overlay
#pragma multi_compile_fragment _ _DBUFFER_MRT1 _DBUFFER_MRT2 _DBUFFER_MRT3 @if not overlay
#pragma multi_compile_fragment _ _LIGHT_COOKIES
#pragma multi_compile _ _LIGHT_LAYERS
#if UNITY_VERSION >= 60010000
    #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
    #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
#else
    #pragma multi_compile _ _FORWARD_PLUS
#endif

@if not overlay
#pragma multi_compile _ LIGHTMAP_ON
#pragma multi_compile _ DYNAMICLIGHTMAP_ON
#pragma multi_compile _ DIRLIGHTMAP_COMBINED
#pragma multi_compile _ LIGHTMAP_SHADOW_MIXING
#pragma multi_compile _ SHADOWS_SHADOWMASK
@end
#if UNITY_VERSION >= 60000023
    #pragma multi_compile _ USE_LEGACY_LIGHTMAPS @if not overlay
    #pragma multi_compile _ PROBE_VOLUMES_L1 PROBE_VOLUMES_L2
    #pragma target 4.5 PROBE_VOLUMES_L1
    #pragma target 4.5 PROBE_VOLUMES_L2
#endif
#pragma multi_compile_fog
#pragma multi_compile _ LOD_FADE_CROSSFADE @if not overlay
#pragma multi_compile_instancing
#pragma instancing_options renderinglayer
#include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl" @if not overlay

Varyings lit_vert(Attributes input) {
    Varyings output = vert(input);
    OUTPUT_LIGHTMAP_UV(input.staticLightmapUV, unity_LightmapST, output.staticLightmapUV);
    OUTPUT_SH(output.normalWS, output.vertexSH);
    output.dynamicLightmapUV = input.dynamicLightmapUV * unity_DynamicLightmapST.xy
        + unity_DynamicLightmapST.zw;
    output.vertexLightAndFog.rgb = VertexLighting(output.positionWS, output.normalWS);
    output.vertexLightAndFog.a = ComputeFogFactor(output.positionCS.z);
    return output;
}

InputData lighting_input(Varyings input, float3 normalWS) {
    // Shadows are looked up by the one position or, when they are in screen space, by the other.
    VertexPositionInputs place = (VertexPositionInputs)0;
    place.positionWS = input.positionWS;
    place.positionCS = TransformWorldToHClip(input.positionWS);

    InputData data = (InputData)0;
    data.positionWS = input.positionWS;
    data.normalWS = normalWS;
    data.viewDirectionWS = GetWorldSpaceNormalizeViewDir(input.positionWS);
    data.shadowCoord = GetShadowCoord(place);
    data.fogCoord = InitializeInputDataFog(float4(input.positionWS, 1.0), input.vertexLightAndFog.a);
    data.vertexLighting = input.vertexLightAndFog.rgb;
    data.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
    data.shadowMask = SAMPLE_SHADOWMASK(input.staticLightmapUV);
    #if defined(DYNAMICLIGHTMAP_ON)
        data.bakedGI = SAMPLE_GI(input.staticLightmapUV, input.dynamicLightmapUV, input.vertexSH, normalWS);
    #elif !defined(LIGHTMAP_ON) && (defined(PROBE_VOLUMES_L1) || defined(PROBE_VOLUMES_L2))
        data.bakedGI = SAMPLE_GI(
            input.vertexSH, GetAbsolutePositionWS(input.positionWS), normalWS, data.viewDirectionWS,
            input.positionCS.xy, float4(1.0, 1.0, 1.0, 1.0), data.shadowMask);
    #else
        data.bakedGI = SAMPLE_GI(input.staticLightmapUV, input.vertexSH, normalWS);
    #endif
    return data;
}
