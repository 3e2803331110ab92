// Falling snow, for both pipelines. Each flake keeps its place in the world, and wraps round a box ahead of the camera.
Shader "Hidden/Shaderkit/${name} flakes" {
    Properties {
        _Drift ("How far a flake of speed 1 has come, wrapped to the box", Vector) = (0, 0, 0, 0)
        _Lit ("The light on a flake", Color) = (1, 1, 1, 1)
    }

    SubShader {
        Tags { "Queue" = "Transparent" "DisableBatching" = "True" }

        Pass {
            Blend SrcAlpha OneMinusSrcAlpha
            Cull Off
            ZWrite Off

            CGPROGRAM
            #pragma target 3.5
            #pragma vertex vert
            #pragma fragment frag

            #include "UnityCG.cginc"
            #include "${include}"

            #define BOX 24.0

            float4 _Drift;
            float4 _Lit;

            struct Corner {
                float3 seed : POSITION;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Flake {
                float4 position : SV_POSITION;
                float3 carried : TEXCOORD0; // the corner, then the opacity
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Flake vert(Corner corner) {
                Flake flake = (Flake)0;
                UNITY_SETUP_INSTANCE_ID(corner);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(flake);
                float3 chance = frac(corner.seed.yzx * 61.0);
                float3 back = UNITY_MATRIX_V[2].xyz;
                float3 middle = _WorldSpaceCameraPos - 0.4 * BOX * back;
                float3 place = corner.seed * BOX + _Drift.xyz * floor(3.0 + 3.0 * chance.x);
                float sway = 6.2831853 * (chance.y + 12.0 * _Drift.y / BOX);
                place += 0.15 * float3(sin(sway), 0.0, cos(sway));
                float3 offset = frac((place - middle) / BOX + 0.5) - 0.5;
                place = middle + offset * BOX;

                float2 uv = ${prefix}_shelter_uv(flip_x(place));
                bool has_landed = ${prefix}_is_on_map(uv) && place.y < ${prefix}_landing_height(floor(uv * ${prefix}_shelter_grid.zw));
                float opacity = (1.0 - smoothstep(0.35, 0.5, length(offset))) * smoothstep(0.3, 1.2, dot(_WorldSpaceCameraPos - place, back));
                opacity *= float(!has_landed && chance.z < ${prefix}_level_amount);
                float2 reach = corner.uv * (0.016 + 0.014 * chance.y) * sign(opacity);
                place += reach.x * UNITY_MATRIX_V[0].xyz + reach.y * UNITY_MATRIX_V[1].xyz;
                flake.position = mul(UNITY_MATRIX_VP, float4(place, 1.0));
                flake.carried = float3(corner.uv, opacity);
                return flake;
            }

            float4 frag(Flake flake) : SV_Target {
                return float4(_Lit.rgb, flake.carried.z * (1.0 - smoothstep(0.3, 1.0, length(flake.carried.xy))));
            }
            ENDCG
        }
    }
}
