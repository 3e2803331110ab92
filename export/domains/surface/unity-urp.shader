// ${description}, for the Universal Render Pipeline.
Shader "Shaderkit/URP/${name}" {
    Properties {
        ${properties}
    }

    SubShader {
        Tags {
            "RenderPipeline" = "UniversalPipeline"
            "RenderType" = "Opaque"
            "Queue" = "Geometry"
            "DisableBatching" = "True" // a batch loses each object's own origin and axes; the SRP Batcher keeps them
        }

        HLSLINCLUDE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
        #if defined(LOD_FADE_CROSSFADE)
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/LODCrossFade.hlsl"
        #endif

        // The SRP Batcher needs every value in this one buffer, the same in each pass. DOTS instances share it too.
        CBUFFER_START(UnityPerMaterial)
            ${uniforms}
        CBUFFER_END

        ${samplers}

        ${switches}

        #include "${include}"

        ${types}

        ${code}

        struct Attributes {
            float4 positionOS : POSITION;
            float3 normalOS : NORMAL;
            float4 tangentOS : TANGENT; @if surface.bump
            float4 color : COLOR; @if fragment.color or vertex.color
            float2 uv : TEXCOORD0; @if fragment.uv or fragment.uv2 or vertex.uv
            float2 staticLightmapUV : TEXCOORD1;
            float2 dynamicLightmapUV : TEXCOORD2;
            UNITY_VERTEX_INPUT_INSTANCE_ID
        };

        struct Varyings {
            float4 positionCS : SV_POSITION;
            float3 positionWS : TEXCOORD0;
            float3 normalWS : TEXCOORD1;
            float3 position : TEXCOORD2; // right-handed, and not displaced @if fragment.position
            float4 texcoords : TEXCOORD3; // both sets, with v down @if fragment.uv or fragment.uv2
            float4 vertex_color : TEXCOORD4; @if fragment.color
            DECLARE_LIGHTMAP_OR_SH(staticLightmapUV, vertexSH, 5);
            float2 dynamicLightmapUV : TEXCOORD6;
            float4 vertexLightAndFog : TEXCOORD7;
            float3 tangentWS : TEXCOORD8; @if surface.bump
            float3 bitangentWS : TEXCOORD9; @if surface.bump
            float3 custom : TEXCOORD10; @if per_vertex
            float3 local_position : TEXCOORD11; @if fragment.local_position
            UNITY_VERTEX_INPUT_INSTANCE_ID
            UNITY_VERTEX_OUTPUT_STEREO
        };

        // From the object to the right-handed world that the ${effect} works in: w is 1 for a point, 0 for an axis.
        float3 to_world(float3 v, float w) {
            return flip_x(mul(UNITY_MATRIX_M, float4(v, w)).xyz);
        }

@if displace or per_vertex
        Vertex vertex_of(Attributes input, float3 positionOS, float4x4 model) {
            Vertex vertex;
            vertex.position = flip_x(mul(model, float4(positionOS, 1.0)).xyz); @if vertex.position
@if vertex.normal
            float3 x = model[0].xyz, y = model[1].xyz, z = model[2].xyz; // the last frame's matrix comes with no inverse
            float3 turned = mul(float3x3(cross(y, z), cross(z, x), cross(x, y)), input.normalOS);
            vertex.normal = flip_x(normalize(turned / dot(x, cross(y, z))));
@end
            vertex.local_position = flip_x(positionOS); @if vertex.local_position
            vertex.local_normal = flip_x(input.normalOS); @if vertex.local_normal
            vertex.origin = flip_x(mul(model, float4(0.0, 0.0, 0.0, 1.0)).xyz); @if vertex.origin
            vertex.uv = float2(input.uv.x, 1.0 - input.uv.y); @if vertex.uv
            vertex.color = input.color; @if vertex.color
            vertex.time = _Time.y; @if vertex.time
            return vertex;
        }
@end

        // Every pass places its vertices with this, so shadows and depth move with them.
        float3 world_position(Attributes input, float3 positionOS, float4x4 model) {
            return mul(model, float4(positionOS, 1.0)).xyz + flip_x(displace(vertex_of(input, positionOS, model))); @if displace
            return mul(model, float4(positionOS, 1.0)).xyz; @if not displace
        }

        Varyings vert(Attributes input) {
            Varyings output = (Varyings)0;
            UNITY_SETUP_INSTANCE_ID(input);
            UNITY_TRANSFER_INSTANCE_ID(input, output);
            UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
            output.positionWS = world_position(input, input.positionOS.xyz, UNITY_MATRIX_M);
            output.positionCS = TransformWorldToHClip(output.positionWS);
            output.normalWS = TransformObjectToWorldNormal(input.normalOS);
            output.position = to_world(input.positionOS.xyz, 1.0); @if fragment.position
            output.local_position = flip_x(input.positionOS.xyz); @if fragment.local_position
            output.texcoords = float4(input.uv.x, 1.0 - input.uv.y, input.staticLightmapUV.x, 1.0 - input.staticLightmapUV.y); @if fragment.uv or fragment.uv2
            output.vertex_color = input.color; @if fragment.color
            output.custom = per_vertex(vertex_of(input, input.positionOS.xyz, UNITY_MATRIX_M)); @if per_vertex
@if surface.bump
            VertexNormalInputs frame = GetVertexNormalInputs(input.normalOS, input.tangentOS);
            output.tangentWS = frame.tangentWS;
            output.bitangentWS = frame.bitangentWS;
@end
            return output;
        }

        // The surface in the project's colour space, and its normal in Unity's axes.
        struct Pixel {
            Surface surface;
            float3 normal;
        };

        Pixel shade_pixel(Varyings IN) {
            float3 normal = IN.normalWS;
            @include fragment.hlsl

            Pixel pixel;
            pixel.surface = surface;
            pixel.normal = normalize(mul(surface.bump, float3x3(IN.tangentWS, IN.bitangentWS, normal))); @if surface.bump
            pixel.normal = flip_x(normalize(surface.normal)); @if not surface.bump
            return pixel;
        }
        ENDHLSL

        // There is no GBuffer pass. The "Only" light modes have the deferred renderer draw it forward.
        Pass {
            Name "ForwardLit"
            Tags { "LightMode" = "UniversalForwardOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex lit_vert
            #pragma fragment lit_frag
            ${keywords}

            @include ../../unity/urp_forward.hlsl

            float4 lit_frag(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                Pixel pixel = shade_pixel(input);
                InputData data = lighting_input(input, pixel.normal);

                SurfaceData surface = (SurfaceData)0;
                surface.albedo = pixel.surface.albedo;
                surface.smoothness = pixel.surface.smoothness;
                surface.metallic = pixel.surface.metallic;
                surface.emission = pixel.surface.emission; @if surface.emission
                surface.occlusion = pixel.surface.occlusion; @if surface.occlusion
                surface.occlusion = 1.0; @if not surface.occlusion
                #if defined(_DBUFFER)
                    ApplyDecalToSurfaceData(input.positionCS, surface, data);
                #endif

                float3 color = UniversalFragmentPBR(data, surface).rgb; @if not lambert
                float3 color = UniversalFragmentBlinnPhong(data, surface).rgb; @if lambert
                return float4(MixFog(color, data.fogCoord), 1.0);
            }
            ENDHLSL
        }

        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex shadow_vert
            #pragma fragment shadow_frag
            ${keywords}
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl"

            float3 _LightDirection;
            float3 _LightPosition;

            struct ShadowVaryings {
                float4 positionCS : SV_POSITION;
                UNITY_VERTEX_INPUT_INSTANCE_ID // each instance has its own LOD fade
            };

            ShadowVaryings shadow_vert(Attributes input) {
                Varyings placed = vert(input);
                #if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
                    float3 to_light = normalize(_LightPosition - placed.positionWS);
                #else
                    float3 to_light = _LightDirection;
                #endif
                float4 positionCS = TransformWorldToHClip(ApplyShadowBias(placed.positionWS, placed.normalWS, to_light));

                // An object behind the light's near plane still casts a shadow.
                #if UNITY_REVERSED_Z
                    positionCS.z = min(positionCS.z, UNITY_NEAR_CLIP_VALUE * positionCS.w);
                #else
                    positionCS.z = max(positionCS.z, UNITY_NEAR_CLIP_VALUE * positionCS.w);
                #endif

                ShadowVaryings output = (ShadowVaryings)0;
                UNITY_TRANSFER_INSTANCE_ID(input, output);
                output.positionCS = positionCS;
                return output;
            }

            float4 shadow_frag(ShadowVaryings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                return 0;
            }
            ENDHLSL
        }

        Pass {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vert
            #pragma fragment depth_frag
            ${keywords}
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl"

            float depth_frag(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                return input.positionCS.z;
            }
            ENDHLSL
        }

        Pass {
            Name "DepthNormalsOnly"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vert
            #pragma fragment normals_frag
            ${keywords}
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl"

            float4 normals_frag(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                float3 normalWS = shade_pixel(input).normal;
                #if defined(_GBUFFER_NORMALS_OCT)
                    return float4(PackFloat2To888(saturate(PackNormalOctQuadEncode(normalWS) * 0.5 + 0.5)), 0.0);
                #else
                    return float4(normalWS, 0.0);
                #endif
            }
            ENDHLSL
        }

        // How far each pixel has moved since the last frame, for temporal anti-aliasing and motion blur.
        Pass {
            Name "MotionVectors"
            Tags { "LightMode" = "MotionVectors" }
            ColorMask RG

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex motion_vert
            #pragma fragment motion_frag
            ${keywords}
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl"

            struct MotionVaryings {
                float4 positionCS : SV_POSITION;
                float4 now : TEXCOORD0; // both in clip space, without the anti-aliasing's jitter
                float4 before : TEXCOORD1;
                UNITY_VERTEX_INPUT_INSTANCE_ID
                UNITY_VERTEX_OUTPUT_STEREO
            };

            MotionVaryings motion_vert(float3 last_pose : TEXCOORD4, Attributes input) {
                Varyings placed = vert(input);
                MotionVaryings output = (MotionVaryings)0;
                UNITY_TRANSFER_INSTANCE_ID(input, output);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.positionCS = placed.positionCS;

                // Unity 2022 draws this pass a little nearer than the depth that it is tested against.
                #if UNITY_VERSION < 60000000 && UNITY_REVERSED_Z
                    output.positionCS.z -= unity_MotionVectorsParams.z * output.positionCS.w;
                #elif UNITY_VERSION < 60000000
                    output.positionCS.z += unity_MotionVectorsParams.z * output.positionCS.w;
                #endif

                // Only a skinned mesh brings its last pose. The old vertex is displaced too, or that would be motion.
                bool skinned = unity_MotionVectorsParams.x == 1.0;
                float3 beforeWS = world_position(input, skinned ? last_pose : input.positionOS.xyz, UNITY_PREV_MATRIX_M);
                output.now = mul(_NonJitteredViewProjMatrix, float4(placed.positionWS, 1.0));
                output.before = mul(_PrevViewProjMatrix, float4(beforeWS, 1.0));
                return output;
            }

            float4 motion_frag(MotionVaryings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                float2 moved = 0.5 * (input.now.xy / input.now.w - input.before.xy / input.before.w); // in screen UVs
                #if UNITY_UV_STARTS_AT_TOP
                    moved.y = -moved.y;
                #endif
                bool forced_still = unity_MotionVectorsParams.y == 0.0; // the renderer's Force No Motion
                return forced_still ? 0.0 : float4(moved, 0.0, 0.0);
            }
            ENDHLSL
        }

        // The 2D Renderer has no 3D lights. Unlit, the mesh would look flat, so a fixed light shows its shape.
        Pass {
            Name "Universal2D"
            Tags { "LightMode" = "Universal2D" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vert
            #pragma fragment fixed_light_frag
            ${keywords}
            #pragma multi_compile _ LOD_FADE_CROSSFADE
            #pragma multi_compile_instancing
            #include_with_pragmas "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DOTS.hlsl"

            float4 fixed_light_frag(Varyings input) : SV_Target {
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                #if defined(LOD_FADE_CROSSFADE)
                    LODFadeCrossFade(input.positionCS);
                #endif
                Pixel pixel = shade_pixel(input);
                float3 to_light = float3(-0.48, 0.64, -0.6); // left, up and toward a 2D camera
                float light = 0.6 + 0.4 * dot(pixel.normal, to_light);
                float3 color = TO_LINEAR(pixel.surface.albedo) * light;
                color += TO_LINEAR(pixel.surface.emission); @if surface.emission
                return float4(FROM_LINEAR(color), 1.0);
            }
            ENDHLSL
        }

        // Tells the lightmapper the colour of the light that bounces off the ${effect}.
        Pass {
            Name "Meta"
            Tags { "LightMode" = "Meta" }
            Cull Off

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex meta_vert
            #pragma fragment meta_frag
            ${keywords}

            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/MetaInput.hlsl"

            Varyings meta_vert(Attributes input) {
                Varyings output = vert(input);
                output.positionCS = UnityMetaVertexPosition(
                    input.positionOS.xyz, input.staticLightmapUV, input.dynamicLightmapUV);
                return output;
            }

            float4 meta_frag(Varyings input) : SV_Target {
                UnityMetaInput meta = (UnityMetaInput)0;
                Surface surface = shade_pixel(input).surface;
                meta.Albedo = surface.albedo;
                meta.Emission = surface.emission; @if surface.emission
                return UnityMetaFragment(meta);
            }
            ENDHLSL
        }
    }

    Fallback "Hidden/Universal Render Pipeline/FallbackError"
}
