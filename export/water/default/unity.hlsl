struct Attributes {
    float4 position : POSITION;
    float4 color : COLOR;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 position : SV_POSITION;
    float4 color : COLOR;
    float2 here : TEXCOORD0; // in pixels of water, with y down, from the corner that the horizon is measured from
    float4 screen : TEXCOORD1;
    float4 screen_right : TEXCOORD2; // what one pixel of water adds to `screen`
    float4 screen_down : TEXCOORD3;
    float3 along : TEXCOORD4; // that corner from the world's origin, this point from the middle, and half the width
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings vert(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);

    // The mesh is one unit across and centred, as the prefab's is. Scaling it makes more water, not bigger waves.
    float4 world = mul(UNITY_MATRIX_M, float4(input.position.xyz, 1.0));
    float4 right = mul(UNITY_MATRIX_M, float4(1.0, 0.0, 0.0, 0.0));
    float4 down = mul(UNITY_MATRIX_M, float4(0.0, -1.0, 0.0, 0.0));
    float2 size = float2(length(right), length(down)) * _PixelsPerUnit;
    output.here = float2(0.5 + input.position.x, 0.5 - input.position.y) * size;
    if (_WorldSpace != 0.0) {
        output.here = float2(world.x, -world.y) * _PixelsPerUnit;
        right = float4(1.0, 0.0, 0.0, 0.0);
        down = float4(0.0, -1.0, 0.0, 0.0);
    }
    right = normalize(right);
    output.along = float3(dot(world, right) * _PixelsPerUnit - output.here.x, input.position.x * size.x, 0.5 * size.x);

    // The water is mirrored in the world and then projected, so no graphics API can turn it upside down.
    output.position = mul(UNITY_MATRIX_VP, world);
    output.screen = screen_point(output.position);
    output.screen_right = screen_point(mul(UNITY_MATRIX_VP, right / _PixelsPerUnit));
    output.screen_down = screen_point(mul(UNITY_MATRIX_VP, normalize(down) / _PixelsPerUnit));

    float4 color = input.color * renderer_color();
    output.color = TO_SRGB(color);
    return output;
}

// Where a point of the water lies on the screen.
float2 to_screen(Varyings input, float2 p) {
    float2 offset = p - input.here;
    float4 screen = input.screen + offset.x * input.screen_right + offset.y * input.screen_down;
    return screen.xy / screen.w;
}

float4 frag(Varyings input) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    Water water = find_water(input.here, input.along.x, abs(input.along.z - abs(input.along.y)), _Time.y);
    Paint paint = paint_water(
        water,
        read_screen(to_screen(input, water.behind)),
        read_screen(to_screen(input, water.mirror)),
        to_screen(input, water.still_mirror),
        length(float2(ddx(input.here.y), ddy(input.here.y))),
        input.color.rgb);

    // What was read from the screen has been lit already.
    float4 light = light_at(to_screen(input, input.here));
    float alpha = paint.own.a + paint.seen.a;
    float3 sum = paint.own.rgb * TO_SRGB(light).rgb + paint.seen.rgb;
    float4 color = float4(sum / max(alpha, 1e-6), alpha * input.color.a);
    return FROM_SRGB(color);
}
