#include "triplanar.glsl"
#include "snow.glsl"
#include "snow_look.glsl"

// How far snow lifts a vertex. The two sides of a hard edge have different normals, so the lift depends on
// position alone: it grows from nothing at the object's origin toward the side that the snow comes from.
vec3 displace(Vertex vertex) {
	vec3 lift = vec3(0.0, 0.0, 0.0);
	if (snow_depth > 0.0) {
		vec3 sky = unit(snow_direction);
		float exposure = smoothstep(0.0, 0.7, dot(unit(vertex.position - vertex.origin), sky));
		float fallen = float(snow) * snow_amount * above_snow_line(vertex.position.y, snow_level, snow_fade);
		lift = sky * snow_depth * exposure * min(4.0 * fallen, 1.0);
	}
	return lift;
}

// The share of the snowfall that reaches a point, from the baked mask.
float shelter(Fragment fragment) {
	float reached = 1.0;
	if (mask == 2) {
		reached = fragment.color.r;
	} else if (mask != 0) {
		vec2 from_above = (fragment.position.xz - mask_area.xy) / max(mask_area.zw, 0.001);
		vec4 texel = texture(snow_mask, mask == 3 ? from_above : (mask == 4 ? fragment.uv2 : fragment.uv));
		// From above, red is for the ground. Green is for a roof or a bridge, from the height that blue gives.
		bool on_deck = mask == 3 && mask_heights.y > 0.0 && fragment.position.y > mask_heights.x + texel.b * mask_heights.y;
		reached = on_deck ? texel.g : texel.r;
	}
	return reached;
}

Surface shade(Fragment fragment) {
	vec3 position = fragment.position;
	vec3 normal = fragment.normal;
	vec3 up = fragment.up;
	vec3 front = fragment.front;

	// In object space the texture moves and turns with the object, but is never stretched or mirrored.
	vec3 p = position;
	vec3 n = normal;
	if (space == 1) {
		up = normalize(up);
		front = normalize(front - up * dot(front, up));
		p = position - fragment.origin;
		p = vec3(dot(p, cross(up, front)), dot(p, up), dot(p, front));
		n = vec3(dot(normal, cross(up, front)), dot(normal, up), dot(normal, front));
	}

	Planes planes = project_on_planes(p, n, blend);
	vec4 stone = triplanar_color(albedo, planes, albedo_scale, albedo_offset);
	vec3 bumped = triplanar_normal(normal_map, planes, n, normal_scale, normal_offset, normal_strength);
	if (space == 1) {
		bumped = bumped.x * cross(up, front) + bumped.y * up + bumped.z * front;
	}

	float cover = 0.0;
	float damp = 0.0;
	vec3 white = snow_color.rgb;
	vec3 drifted = normal;
	if (snow) {
		// The noise is read at a slant, so that it does not streak down walls. Alpha is the stone's height.
		vec3 relief = snow_relief(snow_noise, (p.xz + p.y * vec2(0.6, 0.8)) / snow_patch_size);
		float grain = 1.2 * relief.x + 0.8 * (0.5 - stone.a);
		float facing = dot(unit(normal + bumped), unit(snow_direction));
		float fallen = snow_amount * above_snow_line(position.y, snow_level, snow_fade);
		float reached = shelter(fragment);
		cover = snow_cover(facing, grain, fallen, snow_breakup, wetness) * reached;

		float depth = snow_cover_margin(facing, grain, fallen, snow_breakup, wetness);
		float edge = snow_lip * snow_edge(depth);
		// With no say in the lighting, it takes the shade's tint where it turns from the sky.
		float hollow = clamp(snow_hollow(relief, snow_bumps, edge) + 0.8 * (1.0 - normal.y), 0.0, 1.0);
		float glint = snow_sparkle * snow_glint(p.xz, fragment.camera - position) * (fragment.srgb ? 1.0 : 4.0);
		white *= mix(vec3(1.0, 1.0, 1.0), shade_color.rgb, hollow) * (1.0 + glint);
		drifted = snow_normal(normal, relief.yz, snow_bumps, edge);
		damp = wet_rim * snow_damp(depth) * min(10.0 * fallen, 1.0) * reached;
	}

	Surface surface;
	vec3 bare = stone.rgb * rock_color.rgb;
	float dry = 1.0 - 0.6 * damp;
	surface.albedo = mix(bare * dry, white, cover);
	if (fragment.srgb) { // in which thin snow would come out dark
		vec3 gamma = vec3(2.2);
		surface.albedo = pow(mix(pow(bare, gamma) * dry, pow(white, gamma), cover), 1.0 / gamma);
	}
	surface.normal = mix(bumped, drifted, cover * snow_fill);
	surface.smoothness = mix(mix(smoothness, 0.6, damp), snow_smoothness, cover);
	surface.metallic = metallic * (1.0 - cover);
	return surface;
}
