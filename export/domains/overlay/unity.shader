// ${description}, for the Built-in pipeline. ${name}.prefab draws this over the level's own materials.
Shader "Shaderkit/${name}" {
    Properties {
        ${properties}

        @include cutout_properties.txt
    }

    SubShader {
        // The last of the opaque queues, since the later ones receive no shadows.
        Tags { "Queue" = "AlphaTest+49" "IgnoreProjector" = "True" "ForceNoShadowCasting" = "True" }
        Cull [_Cull]
        ZWrite Off
        Offset -1, -1

        CGPROGRAM
        #pragma surface surf Standard vertex:vert decal:blend fullforwardshadows exclude_path:deferred nolightmap nometa
        #pragma target 3.5

        #include "${include}"

        @include cutout.hlsl

        struct Input {
            float3 worldPos;
            float3 mesh_normal;
            float2 texcoord;
        };

        void vert(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.mesh_normal = UnityObjectToWorldNormal(v.normal);
            o.texcoord = v.texcoord.xy;
        }

        void surf(Input IN, inout SurfaceOutputStandard o) {
            float3 albedo, normal;
            float smoothness, alpha;
            ${Prefix}_float(IN.worldPos, seen_side(IN.worldPos, IN.mesh_normal), albedo, normal, smoothness, alpha);
            o.Albedo = albedo;
            o.Smoothness = smoothness;
            o.Alpha = alpha * solid_at(IN.texcoord);
            o.Emission = albedo * (_${Prefix}ShadeColor.rgb - 1.0) * ShadeSH9(float4(normal, 1.0)); // tints the ambient light

            // Unity takes Normal to be in tangent space only if its analysis sees it written. Unseen, it stays
            // in world space, and the mesh needs no tangents.
            #ifndef SHADER_TARGET_SURFACE_ANALYSIS
                o.Normal = normal;
            #endif
        }
        ENDCG
    }
}
