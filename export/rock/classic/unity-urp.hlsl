struct Attributes {
    float4 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float4 tangentOS : TANGENT; // the bumps are in tangent space, so the mesh needs tangents
    float2 staticLightmapUV : TEXCOORD1;
    float2 dynamicLightmapUV : TEXCOORD2;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float3 positionWS : TEXCOORD0;
    float3 normalWS : TEXCOORD1;
    float3 tangentWS : TEXCOORD2;
    float3 bitangentWS : TEXCOORD3;
    float3 weights : TEXCOORD4;
    LIGHTING_VARYINGS
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

struct Rock {
    float3 color;
    float3 normal;
    float gloss;
    float metal;
};

float3 world_position(float3 positionOS, float4x4 model) {
    return mul(model, float4(positionOS, 1.0)).xyz;
}

void rock_vertex(Attributes input, inout Varyings output) {
    VertexNormalInputs frame = GetVertexNormalInputs(input.normalOS, input.tangentOS);
    output.tangentWS = frame.tangentWS;
    output.bitangentWS = frame.bitangentWS;
    output.weights = rock_weights(input.normalOS);
}

// The surface under a pixel, in Unity's axes.
Rock rock_fragment(Varyings input) {
    float3 position = flip_x(input.positionWS);
    float3 bump = rock_bump(position, input.weights);
    Rock rock;
    rock.color = rock_albedo(position, flip_x(input.normalWS), input.weights);
    rock.normal = normalize(bump.x * input.tangentWS + bump.y * input.bitangentWS + bump.z * input.normalWS);
    rock.gloss = _Glossiness;
    rock.metal = _Metallic;
    return rock;
}
