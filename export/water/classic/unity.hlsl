struct Attributes {
    float4 position : POSITION;
    float2 uv : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 position : SV_POSITION;
    float4 projected : TEXCOORD0;
    float2 uv : TEXCOORD1;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings vert(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.position = mul(UNITY_MATRIX_VP, mul(UNITY_MATRIX_M, float4(input.position.xyz, 1.0)));
    output.projected = output.position;
    output.uv = float2(input.uv.x, 1.0 - input.uv.y);
    return output;
}

// The waterline is fixed to the screen, which runs from 0 to 1 with y down. Unity may draw upside down.
float2 screen_axes() {
    return float2(0.5, -0.5 * _ProjectionParams.x);
}

float2 to_texture(float2 screen) {
    return screen_point(float4((screen - 0.5) / screen_axes(), 0.0, 1.0)).xy;
}

float4 frag(Varyings input) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    float2 screen = 0.5 + screen_axes() * input.projected.xy / input.projected.w;
    Water water = find_water(screen, input.uv, _Time.y);
    float4 behind = float4(read_screen(to_texture(water.behind)).rgb, 1.0);
    float4 mirrored = float4(read_screen(to_texture(water.mirror)).rgb, 1.0);
    float4 color = paint_water(water, behind, mirrored);

    // Translucent colours are blended here, since a Linear project would blend them in linear light.
    color = float4(lerp(screen_srgb(to_texture(screen)).rgb, color.rgb, color.a), 1.0);
    return FROM_SRGB(color);
}
