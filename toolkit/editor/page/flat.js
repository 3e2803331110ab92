// Draws a 2D effect: the backdrop, the effect's node, and whatever stands in front. A pixel is one of the game's.

import { materialOf } from "./material.js";
import { rings, splashes } from "./play.js";

/** @param {import("./gl.js").Gpu} gpu @param {Subject} subject @param {View} view */
export function drawFlat(gpu, subject, view) {
  const { gl } = gpu;
  const { look, values } = subject;
  const stage = /** @type {FlatStage} */ (subject.stage);
  const [width, height] = stage.textures.screen_texture.sizes[0];
  if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });

  view.place ??= stage.place; // so that nothing jumps when the preset is saved
  const { depth, lift, headroom } = view.place;
  const covers = look.raw || stage.whole;
  const top = covers ? 0 : Math.round((view.line ?? stage.place.line) * height) - depth;
  const node = covers ? [0, 0, ...(stage.whole ?? [width, height])] : [0, lift, width, height - top];
  const { header, uniforms } = materialOf(gpu, subject);
  const scene = { sk_screen: [width, height], sk_pan: [0, node[1] - top], sk_zoom: stage.zoom, sk_node: node };
  const play =
    stage.play && { splashes, rings }[stage.play](gpu, values, view, [width / stage.zoom, height / stage.zoom]);

  /** @param {Uniform} picture */
  const paint = (picture) => {
    gpu.use(look.programs.picture, "", { sk_picture: picture });
    gpu.quad();
  };
  gl.viewport(0, 0, width, height);
  gl.disable(gl.DEPTH_TEST);
  gl.disable(gl.CULL_FACE);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ZERO);
  paint(uniforms.screen_texture);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gpu.use(look.programs.effect, header, { ...uniforms, ...scene, ...play, sk_headroom: headroom, sk_time: view.time });
  gpu.quad();
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  if (uniforms.sk_front) paint(uniforms.sk_front);
}
