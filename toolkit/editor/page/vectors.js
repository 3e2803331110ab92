// Vectors as arrays, and matrices by their columns, as WebGL takes them.

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a.reduce((sum, part, index) => sum + part * b[index], 0);

/** @param {Vector} a @param {number} by */
export const scaled = (a, by) => a.map((part) => part * by);

/** @param {Vector} a @param {Vector} b */
export const plus = (a, b, share = 1) => a.map((part, index) => part + share * b[index]);

/** @param {Vector} a @param {Vector} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @param {Vector} a */
export const unit = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Right, up and back, for a level camera that looks against a unit vector. @param {Vector} back */
export function axesOf(back) {
  const right = Math.hypot(back[0], back[2]) > 1e-6 ? unit(cross([0, 1, 0], back)) : [1, 0, 0];
  return [right, cross(back, right), back];
}

/** The direction turned about the vertical and then raised, but never over the top. @param {Vector} from */
export function turned(from, turn = 0, tilt = 0, lowest = -1.5) {
  const around = Math.atan2(from[0], from[2]) + turn;
  const up = clamp(Math.asin(unit(from)[1]) + tilt, lowest, 1.55);
  return [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
}

/** A projection's rows. `z` and `w` each mix depth and 1. @param {number} x @param {number} y @param {Vector} z @param {Vector} w */
export const lens = (x, y, z, w) => [
  [x, 0, 0, 0],
  [0, y, 0, 0],
  [0, 0, ...z],
  [0, 0, ...w],
];

/** From the world to clip space. @param {Vector} eye @param {Vector[]} axes @param {Vector[]} rows From `lens`. */
export function toClip(eye, axes, rows) {
  const view = [...axes.map((axis) => [...axis, -dot(axis, eye)]), [0, 0, 0, 1]];
  const columns = [0, 1, 2, 3].map((column) => view.map((row) => row[column]));
  return columns.flatMap((column) => rows.map((row) => dot(row, column)));
}
