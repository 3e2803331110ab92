// ${description}, for the Universal Render Pipeline. ${name}.prefab draws this over the level's own materials.
Shader "Shaderkit/URP/${name}" {
    Properties {
        ${properties}

        @include cutout_properties.txt
    }

    SubShader {
        // The first of the transparent queues, so that glass and smoke come in front of it.
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent-499" }

        Pass {
            Name "ForwardLit"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend SrcAlpha OneMinusSrcAlpha, Zero One
            Cull [_Cull]
            ZWrite Off
            Offset -1, -1

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex lit_vert
            #pragma fragment lit_frag

            #define _SURFACE_TYPE_TRANSPARENT 1
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            CBUFFER_START(UnityPerMaterial)
                ${uniforms}
                float4 _CutoutMap_ST;
                float _CutoutLevel;
                float _Cull;
            CBUFFER_END

            #define ${guard}_MATERIAL
            #include "${include}"

            @include cutout.hlsl

            struct Attributes {
                float4 positionOS : POSITION;
                float3 normalOS : NORMAL;
                float2 uv : TEXCOORD0;
                float2 staticLightmapUV : TEXCOORD1;
                float2 dynamicLightmapUV : TEXCOORD2;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Varyings {
                float4 positionCS : SV_POSITION;
                float3 positionWS : TEXCOORD0;
                float3 normalWS : TEXCOORD1;
                float2 uv : TEXCOORD2;
                DECLARE_LIGHTMAP_OR_SH(staticLightmapUV, vertexSH, 3);
                float2 dynamicLightmapUV : TEXCOORD4;
                float4 vertexLightAndFog : TEXCOORD5;
                UNITY_VERTEX_INPUT_INSTANCE_ID
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Varyings vert(Attributes input) {
                Varyings output = (Varyings)0;
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_TRANSFER_INSTANCE_ID(input, output);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.positionWS = TransformObjectToWorld(input.positionOS.xyz);
                output.positionCS = TransformWorldToHClip(output.positionWS);
                output.normalWS = TransformObjectToWorldNormal(input.normalOS);
                output.uv = input.uv;
                return output;
            }

            @include ../../unity/urp_forward.hlsl

            float4 lit_frag(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                float3 albedo, normal;
                float smoothness, alpha;
                ${Prefix}_float(input.positionWS, seen_side(input.positionWS, input.normalWS), albedo, normal, smoothness, alpha);
                InputData data = lighting_input(input, normal);

                SurfaceData surface = (SurfaceData)0;
                surface.albedo = albedo;
                surface.smoothness = smoothness;
                surface.emission = albedo * (_${Prefix}ShadeColor.rgb - 1.0) * data.bakedGI; // tints the ambient light
                surface.occlusion = 1.0;
                return float4(MixFog(UniversalFragmentPBR(data, surface).rgb, data.fogCoord), alpha * solid_at(input.uv));
            }
            ENDHLSL
        }
    }

    Fallback "Hidden/Universal Render Pipeline/FallbackError"
}
