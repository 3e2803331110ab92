// ${description}, for the Built-in pipeline.
Shader "Shaderkit/${name}" {
    Properties {
        ${properties}
    }

    SubShader {
        Tags {
            "RenderType" = "Opaque"
            "DisableBatching" = "True" // a batch loses each object's own origin and axes; instancing keeps them @if not raw
        }

        CGPROGRAM
        #pragma surface surf Standard vertex:vert addshadow fullforwardshadows @if displace and not lambert
        #pragma surface surf Standard vertex:vert fullforwardshadows @if not displace and not lambert
        #pragma surface surf Lambert vertex:vert addshadow fullforwardshadows @if displace and lambert
        #pragma surface surf Lambert vertex:vert fullforwardshadows @if not displace and lambert
        #pragma target 3.5
        ${keywords}

        ${uniforms}

        ${samplers}

        ${switches}

        #include "${include}"

        ${types}

        ${code}

        struct Input {
            float3 worldNormal;
            float3 position; @if fragment.position
            float3 local_position; @if fragment.local_position
            float4 texcoords; // both sets, with v down @if fragment.uv or fragment.uv2
            float4 vertex_color; @if fragment.color
            float3 custom; @if per_vertex
            INTERNAL_DATA // the tangent frame, which WorldNormalVector reads @if surface.bump
        };

        // From the object to the right-handed world that the ${effect} works in: w is 1 for a point, 0 for an axis.
        float3 to_world(float3 v, float w) {
            return flip_x(mul(unity_ObjectToWorld, float4(v, w)).xyz);
        }

        void vert(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.position = to_world(v.vertex.xyz, 1.0); @if fragment.position
            o.local_position = flip_x(v.vertex.xyz); @if fragment.local_position
            o.texcoords = float4(v.texcoord.x, 1.0 - v.texcoord.y, v.texcoord1.x, 1.0 - v.texcoord1.y); @if fragment.uv or fragment.uv2
            o.vertex_color = v.color; @if fragment.color
@if displace or per_vertex

            Vertex vertex;
            vertex.position = to_world(v.vertex.xyz, 1.0); @if vertex.position
            vertex.normal = flip_x(UnityObjectToWorldNormal(v.normal)); @if vertex.normal
            vertex.local_position = flip_x(v.vertex.xyz); @if vertex.local_position
            vertex.local_normal = flip_x(v.normal); @if vertex.local_normal
            vertex.origin = to_world(float3(0.0, 0.0, 0.0), 1.0); @if vertex.origin
            vertex.uv = float2(v.texcoord.x, 1.0 - v.texcoord.y); @if vertex.uv
            vertex.color = v.color; @if vertex.color
            vertex.time = _Time.y; @if vertex.time
            o.custom = per_vertex(vertex); @if per_vertex
            v.vertex.xyz += mul((float3x3)unity_WorldToObject, flip_x(displace(vertex))); @if displace
@end
        }

        void surf(Input IN, inout SurfaceOutputStandard o) { @if not lambert
        void surf(Input IN, inout SurfaceOutput o) { @if lambert
@if surface.bump
            // Once a shader writes Normal, Unity leaves IN.worldNormal at zero.
            float3 normal = WorldNormalVector(IN, float3(0.0, 0.0, 1.0));
@else
            float3 normal = IN.worldNormal;
@end
            @include fragment.hlsl
            o.Albedo = surface.albedo;
            o.Smoothness = surface.smoothness; @if not lambert
            o.Metallic = surface.metallic; @if not lambert
            o.Occlusion = surface.occlusion; @if surface.occlusion and not lambert
            o.Emission = surface.emission; @if surface.emission
@if surface.bump
            o.Normal = surface.bump;
@else

            // Unity takes Normal to be in tangent space only if its analysis sees it written. Unseen, it stays
            // in world space, and the mesh needs no tangents.
            #ifndef SHADER_TARGET_SURFACE_ANALYSIS
                o.Normal = flip_x(normalize(surface.normal));
            #endif
@end
        }
        ENDCG
    }

    Fallback "Diffuse"
}
