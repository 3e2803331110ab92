// ${title}, for the Built-in pipeline. The bumps are in tangent space, so the mesh needs tangents.
Shader "Shaderkit/${name}" {
    Properties {
        ${properties}
    }

    SubShader {
        Tags { "RenderType" = "Opaque" }

        CGPROGRAM
        #pragma surface surf ${lighting} vertex:vert fullforwardshadows
        #pragma target 3.5
        #pragma shader_feature_local IF_SNOW

        #include "${include}"

        ${uniforms}

        ${samplers}

        ${snow_switch}

        ${material}

        struct Input {
            float3 worldPos;
            float3 worldNormal;
            float3 weights;
            INTERNAL_DATA // the tangent frame, which WorldNormalVector reads
        };

        void vert(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.weights = rock_weights(v.normal);
        }

        void surf(Input IN, inout ${surface} o) {
            // Once a shader writes Normal, Unity leaves IN.worldNormal at zero.
            float3 normal = flip_x(WorldNormalVector(IN, float3(0.0, 0.0, 1.0)));
            float3 position = flip_x(IN.worldPos);
            o.Albedo = rock_albedo(position, normal, IN.weights);
            o.Normal = rock_bump(position, IN.weights);
            ${finish}
        }
        ENDCG
    }

    Fallback "Diffuse"
}
