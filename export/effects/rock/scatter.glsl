#include "triplanar.glsl"
#include "snow_look.glsl"

// What a layer's maps hold at one place.
struct Layer {
	vec4 color; // with its height in alpha
	vec3 normal;
	vec2 finish; // occlusion and roughness
};

// A point on the surface. Reads that only some pixels make must be told how it moves from one pixel to the next.
struct Spot {
	vec3 position;
	vec3 normal;
	vec3 step_x;
	vec3 step_y;
	float far; // the share that is drawn at the far size
};

// The same, on a map.
struct Place {
	vec2 uv;
	vec2 step_x;
	vec2 step_y;
};

// A vector along the axes of something that is turned.
vec3 along(vec3 v, vec3 up, vec3 front) {
	return vec3(dot(v, cross(up, front)), dot(v, up), dot(v, front));
}

// The normal, tilted by a bump from a picture that has these axes.
vec3 whiteout(vec3 n, vec3 bump, vec3 right, vec3 down) {
	return (dot(n, right) + bump.x) * right + (dot(n, down) - bump.y) * down + n * abs(cross(right, down)) * bump.z;
}

Place place_of(Spot spot, vec3 right, vec3 down, vec4 tiling) {
	Place place;
	place.uv = (vec2(dot(spot.position, right), dot(spot.position, down)) - tiling.zw) * tiling.xy;
	place.step_x = vec2(dot(spot.step_x, right), dot(spot.step_x, down)) * tiling.xy;
	place.step_y = vec2(dot(spot.step_y, right), dot(spot.step_y, down)) * tiling.xy;
	return place;
}

Layer no_layer() {
	Layer layer;
	layer.color = vec4(0.0);
	layer.normal = vec3(0.0);
	layer.finish = vec2(0.0);
	return layer;
}

Layer plus(Layer sum, Layer more, float weight) {
	sum.color += weight * more.color;
	sum.normal += weight * more.normal;
	sum.finish += weight * more.finish;
	return sum;
}

// Two grids, half a cell apart, cut the plane into diamonds, and each diamond shifts the maps in its own way.
// Most pixels read one copy. Along the borders they read two, and the higher one wins.
Layer scattered(sampler2D colors, sampler2D bumps, sampler2D orm, Place at, Place bumps_at, vec2 reach, float strength) {
	vec2 grid = 0.75 * at.uv + 0.07 * sin(at.uv.yx * 3.7);
	vec2 off_centre = abs(fract(grid) - 0.5);
	float first = 0.5 - max(off_centre.x, off_centre.y);
	float second = min(off_centre.x, off_centre.y);
	float share = reach.x + reach.y > 0.0 ? smoothstep(0.38, 0.62, second / max(first + second, 0.001)) : 0.0;

	Layer sum = no_layer();
	float total = 0.0;
	for (int copy = 0; copy < 2; copy++) {
		float weight = copy == 0 ? 1.0 - share : share;
		if (weight > 0.0) {
			vec2 shift = reach * snow_cell_hash(floor(grid + 97.5 * float(copy))).xy;
			vec4 bump = textureGrad(bumps, bumps_at.uv + shift, bumps_at.step_x, bumps_at.step_y);
			Layer one;
			one.color = sample_color_grad(colors, at.uv + shift, at.step_x, at.step_y);
			one.normal = scaled_bump(bump, strength);
			one.finish = textureGrad(orm, at.uv + shift, at.step_x, at.step_y).rg;
			weight *= exp2(8.0 * one.color.a);
			sum = plus(sum, one, weight);
			total += weight;
		}
	}
	return plus(no_layer(), sum, 1.0 / total);
}

// Metres from one pixel to the next, in the direction that the slope does not stretch.
float pixel_size(vec3 step_x, vec3 step_y) {
	float x = dot(step_x, step_x);
	float y = dot(step_y, step_y);
	float stretched = sqrt(0.5 * (x + y + length(vec2(x - y, 2.0 * dot(step_x, step_y)))));
	return length(cross(step_x, step_y)) / max(stretched, 1e-9);
}
