// What a playable effect's script would hand to its shader. It follows from the time alone, so it can be scrubbed.

import { clamp } from "./vectors.js";

const [SPACING, HIGHEST, TICK] = [8, 48, 1 / 60]; // as in the scripts
const [SPLASH_SECONDS, RING_SECONDS, WAVE_SECONDS] = [1.2, 1.6, 30];
const [DEPTH, RADIUS] = [24, 20]; // of a click's splash, in pixels

/** @param {View} view @param {number} seconds */
const recent = (view, seconds) => view.touches.filter(({ time }) => time <= view.time && view.time < time + seconds);

/**
 * How far down each column of the surface is.
 * @param {{x: number, time: number}[]} touches In order, and in shares of the width.
 * @param {number} time @param {number} width @param {Record<string, number>} values
 */
export function waves(touches, time, width, { wave_travel: travel, stiffness, damping, splashiness }) {
  const count = Math.max(Math.floor(width / SPACING), 1);
  const [heights, speeds, spacing] = [new Float64Array(count), new Float64Array(count), width / count];
  const radius = Math.max(2 * RADIUS + 20, 4 * spacing);
  const speed = Math.min(DEPTH * splashiness, HIGHEST) * Math.hypot((4.9 * travel) / radius, Math.sqrt(stiffness));
  for (const [index, touch] of touches.entries()) {
    const bell = heights.map(
      (_, at) => Math.cos((Math.PI / 2) * clamp(((at + 0.5) * spacing - touch.x * width) / radius, -1, 1)) ** 2,
    );
    const mean = bell.reduce((sum, part) => sum + part * part, 0) / bell.reduce((sum, part) => sum + part, 0);
    for (let at = 0; at < count; at++) speeds[at] += speed * 4 * bell[at] * (bell[at] - mean);

    const seconds = (touches[index + 1]?.time ?? time) - touch.time;
    for (let left = seconds; left > 1e-9; left -= TICK) {
      const step = Math.min(left, TICK);
      for (let at = 0; at < count; at++) {
        const curvature =
          (heights[Math.max(at - 1, 0)] + heights[Math.min(at + 1, count - 1)] - 2 * heights[at]) / spacing ** 2;
        speeds[at] += step * (travel ** 2 * curvature - stiffness * heights[at] - damping * speeds[at]);
      }
      for (let at = 0; at < count; at++) heights[at] = clamp(heights[at] + step * speeds[at], -HIGHEST, HIGHEST);
    }
  }
  return heights;
}

/** @param {number[][]} texels @param {number} width */
function row(texels, width) {
  const numbers = new Float32Array(4 * width);
  numbers.set(texels.slice(-width).flat());
  return numbers;
}

/** @param {import("./gl.js").Gpu} gpu @param {Values} values @param {View} view @param {Vector} size @returns {Uniforms} */
export function splashes(gpu, values, view, [width]) {
  const numbers = /** @type {Record<string, number>} */ (values);
  const heights = [...waves(recent(view, WAVE_SECONDS), view.time, width, numbers)];
  const force = Math.min((DEPTH * numbers.splashiness) / 30, 1);
  const flying = force > 0.1 ? recent(view, SPLASH_SECONDS) : [];
  const texels = flying.map(({ x, time }) => [x, (view.time - time) / SPLASH_SECONDS, force, RADIUS / 200]);
  return {
    wave_grid: [0, width, heights.length, 1],
    waves: gpu.row(
      "waves",
      row(
        heights.map((height) => [height, 0, 0, 0]),
        heights.length,
      ),
      false,
    ),
    splashes: gpu.row("splashes", row(texels, 16)),
    splash_count: Math.min(texels.length, 16),
  };
}

/** @param {import("./gl.js").Gpu} gpu @param {Values} _ @param {View} view @param {Vector} size @returns {Uniforms} */
export function rings(gpu, _, view, size) {
  const texels = recent(view, RING_SECONDS).map(({ x, y, time }) => [x, y, (view.time - time) / RING_SECONDS, 1]);
  return {
    ring_area: [0, 0, ...size],
    rings: gpu.row("rings", row(texels, 32)),
    ring_count: Math.min(texels.length, 32),
  };
}
