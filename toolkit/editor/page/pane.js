// A canvas that draws a preset. There are two, for before and after, and they last so that their shaders stay compiled.

import { el } from "./dom.js";
import { drawFlat } from "./flat.js";
import { Gpu } from "./gl.js";
import { drawSolid } from "./solid.js";

const NO_WEBGL =
  "This browser has no WebGL2, so there is no live view. Switch on its hardware acceleration, or use another browser. The controls still work.";

/** @param {string} name */
function makePane(name) {
  const canvas = el("canvas", { class: name, tabindex: 0, role: "application", "aria-label": `The effect, ${name}` });
  /** @type {Gpu | null | undefined} */
  let gpu;
  let shown = "";
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks for it back
  canvas.addEventListener("webglcontextrestored", () => {
    [gpu, shown] = [undefined, ""];
    dispatchEvent(new Event("resize"));
  });
  return {
    canvas,
    /** @param {Subject} subject @param {View} view */
    draw(subject, view) {
      if (gpu === undefined) {
        // With its picture kept, the browser's own menu can copy or save it.
        const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
        gpu = gl && new Gpu(gl);
      }
      if (!gpu) throw new Error(NO_WEBGL);
      if (gpu.gl.isContextLost())
        throw new Error("The browser has taken the GPU away. Reload the page if it does not come back.");
      const { look, stage, values } = subject;
      const given = [look.programs, stage, look.uniforms.map(({ key }) => values[key]), view];
      const wanted = JSON.stringify([given, canvas.clientWidth, canvas.clientHeight, devicePixelRatio]);
      if (wanted === shown) return;
      shown = "";
      (look.domain === "canvas" ? drawFlat : drawSolid)(gpu, subject, view);
      gpu.sweep();
      shown = wanted;
      canvas.classList.toggle("dots", look.domain === "canvas" && canvas.clientWidth >= 2 * canvas.width);
    },
  };
}

export const PANES = { before: makePane("before"), after: makePane("after") };
