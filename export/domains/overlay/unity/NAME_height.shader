// Draws the level's heights into the shelter's map, from both sides of every triangle. It needs no camera.
Shader "Hidden/Shaderkit/${name} height" {
    Properties {
        _CutoutMap ("Cutout Map", 2D) = "white" {}
        _CutoutLevel ("Cutout Level", Float) = 0
    }

    SubShader {
        Pass {
            Cull Off

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex vert
            #pragma fragment frag

            #include "UnityCG.cginc"
            #include "${include}"

            sampler2D _CutoutMap;
            float4 _CutoutMap_ST;
            float _CutoutLevel;

            struct Varyings {
                float4 position : SV_POSITION;
                float3 carried : TEXCOORD0; // the UV, then the height in the map's steps
            };

            Varyings vert(float4 vertex : POSITION, float2 uv : TEXCOORD0) {
                Varyings output;
                float3 position = flip_x(mul(unity_ObjectToWorld, float4(vertex.xyz, 1.0)).xyz);
                float steps = (position.y - ${prefix}_shelter_scale.x) / ${prefix}_shelter_scale.y;
                output.carried = float3(uv * _CutoutMap_ST.xy + _CutoutMap_ST.zw, steps);
                float3 place = float3(2.0 * ${prefix}_shelter_uv(position) - 1.0, steps / 32767.0);
                #if !UNITY_UV_STARTS_AT_TOP
                    place.y = -place.y;
                #endif
                #if !UNITY_REVERSED_Z
                    place.z = 1.0 - place.z;
                #endif
                output.position = float4(place, 1.0);
                return output;
            }

            float4 frag(Varyings input) : SV_Target {
                clip(tex2D(_CutoutMap, input.carried.xy).a - _CutoutLevel);
                float3 digits = fmod(floor(clamp(round(input.carried.z), 0.0, 32767.0) / float3(1024.0, 32.0, 1.0)), 32.0);
                return float4((128.0 + 4.0 * digits) / 255.0, 1.0);
            }
            ENDCG
        }
    }
}
