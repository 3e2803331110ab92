// Draws a 3D effect: the mesh's depths from the sun and from above, the mesh, and the backdrop around it.

import { materialOf } from "./material.js";
import { axesOf, lens, plus, scaled, toClip, turned, unit } from "./vectors.js";

const CHANNELS = ["lit", "albedo", "normal", "smoothness", "metallic", "occlusion", "emission", "cover"]; // as in lighting.glsl
const MOST_PIXELS = 2.5e6;

/** The camera's right, up and back. @param {SolidStage} stage @param {View} view */
export function cameraAxes(stage, view) {
  return axesOf(turned(stage.camera.back, view.turn, view.tilt));
}

/** @param {import("./gl.js").Gpu} gpu @param {Subject} subject @param {View} view */
export function drawSolid(gpu, subject, view) {
  const { gl } = gpu;
  const [canvas, { look }] = [/** @type {HTMLCanvasElement} */ (gl.canvas), subject];
  const stage = /** @type {SolidStage} */ (subject.stage);
  const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (canvas.clientWidth * canvas.clientHeight)));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.max(Math.round(side * density), 1),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });

  const [low, high] = stage.bounds;
  const [middle, radius] = [scaled(plus(low, high), 0.5), Math.hypot(...plus(high, low, -1)) / 2 || 1];
  const { target, distance, fov, aspect } = stage.camera;
  const axes = cameraAxes(stage, view);
  const eye = plus(plus(target, view.shift, distance), axes[2], distance * view.zoom);
  const rise = Math.tan((fov * Math.PI) / 360) * Math.max((aspect * height) / width, 1);
  const run = (rise * width) / height;
  const [near, far] = [distance * view.zoom * 0.02, Math.hypot(...plus(eye, middle, -1)) + 2 * radius];
  const depth = [(near + far) / (near - far), (2 * near * far) / (near - far)];
  const sun = unit(view.sun ?? stage.sun);

  const { header, uniforms } = materialOf(gpu, subject);
  Object.assign(uniforms, { sk_time: view.time, sk_camera: eye, sk_sun: sun, sk_radius: radius, sk_floor: low[1] });
  uniforms.sk_channel = Math.max(CHANNELS.indexOf(view.channel), 0);
  if (look.domain === "overlay") uniforms.level_amount = Number(subject.values.amount);

  /** @param {Stages} program @param {Vector} matrix */
  const drawMesh = (program, matrix) => {
    for (const { first, count, texture, ...part } of stage.mesh.parts) {
      const base = texture && { sk_base_map: gpu.texture(texture, stage) };
      gpu.use(program, header, { ...uniforms, ...part.uniforms, ...base, sk_to_clip: matrix });
      gpu.bindMesh(stage.mesh, stage);
      gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
    }
  };
  /** @param {string} name @param {Vector} toward @param {number} side */
  const castShadow = (name, toward, side) => {
    const reach = 1 / (1.1 * radius);
    const matrix = toClip(middle, axesOf(toward), lens(reach, reach, [-reach, 0], [0, 1]));
    uniforms[`sk_to_${name}`] = matrix;
    uniforms[`sk_${name}_depths`] = gpu.depths(name, side, () => drawMesh(look.programs.shadow, matrix));
  };

  gl.disable(gl.BLEND);
  gl.disable(gl.CULL_FACE);
  gl.enable(gl.DEPTH_TEST);
  const isLit = uniforms.sk_channel === 0;
  if (isLit) {
    castShadow("sun", sun, 2048);
    castShadow("sky", [0, 1, 0], 64);
  }
  gl.viewport(0, 0, width, height);
  gl.clearColor(0.17, 0.2, 0.26, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.enable(gl.CULL_FACE);
  drawMesh(look.programs.effect, toClip(eye, axes, lens(1 / run, 1 / rise, depth, [-1, 0])));
  if (isLit) {
    const toRay = [...scaled(axes[0], run), ...scaled(axes[1], rise), ...scaled(axes[2], -1)];
    gpu.use(look.programs.floor, "", { ...uniforms, sk_to_ray: toRay });
    gpu.quad();
  }
}
