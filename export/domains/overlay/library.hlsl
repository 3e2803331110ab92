// The material's values. For every other shader, the ${Prefix} component sets them as globals.
#ifndef ${guard}_MATERIAL @if urp
${uniforms}
#endif @if urp
${samplers}

// The component sets these as globals too, in the right-handed world.
float level_amount;
float level_share; // of the coat that shows on this object
sampler2D shelter_map;
float4 shelter_grid; // its corner's x and z, then its columns and rows
float3 shelter_scale; // its lowest height, one step of height, and a texel's width
float2 shelter_slant; // how far the snowfall's line runs along x and z for each metre up
sampler2D trail_map;
float4 trail_area; // its corner's x and z, its width, and a texel's share of that
float4 rest_x; // the rows of a matrix that undoes an object's motion
float4 rest_y;
float4 rest_z;

${switches}

${includes}

${types}

${level}

${code}

// For Shader Graph: a Custom Function node with this file and the name ${Prefix}. Position and normals are the world's.
// Lerp to each output by Cover.
void ${Prefix}_float(
    float3 Position, float3 Normal, out float3 Color, out float3 CoatNormal, out float Smoothness, out float Cover) {
    Color = 0.0;
    CoatNormal = Normal;
    Smoothness = 0.0;
    Cover = 0.0;
    if (level_amount > 0.0) { // with no component, every value is 0
        Coat coat = shade(fragment_at(flip_x(Position), flip_x(Normal), flip_x(_WorldSpaceCameraPos)));
        Color = FROM_LINEAR(float4(coat.albedo, 1.0)).rgb;
        CoatNormal = flip_x(normalize(coat.normal));
        Smoothness = coat.smoothness;
        Cover = coat.alpha * level_share;
    }
}

// For a shader of your own. The position and the normal are the world's.
void ${prefix}_cover(
    float3 position, inout float3 normal, inout float3 albedo, inout float smoothness, inout float metallic) {
    float3 its_albedo, its_normal;
    float its_smoothness, alpha;
    ${Prefix}_float(position, normal, its_albedo, its_normal, its_smoothness, alpha);
    albedo = lerp(albedo, its_albedo, alpha);
    normal = lerp(normal, its_normal, alpha);
    smoothness = lerp(smoothness, its_smoothness, alpha);
    metallic *= 1.0 - alpha;
}
