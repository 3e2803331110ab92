// What the pointer and the keys do to the view: orbit, pan, zoom and move the sun in 3D, and splash in 2D.

import { ARROWS, onDrag } from "./dom.js";
import { cameraAxes } from "./solid.js";
import { clamp, plus, turned } from "./vectors.js";

/** @param {View} view */
export function resetCamera(view) {
  Object.assign(view, { turn: 0, tilt: 0, zoom: 1, shift: [0, 0, 0], sun: undefined });
}

/**
 * @param {HTMLElement} area Holds the canvases.
 * @param {View} view
 * @param {() => Stage | undefined} stageOf
 * @param {() => void} changed
 */
export function steer(area, view, stageOf, changed) {
  const solid = () => {
    const stage = stageOf();
    return stage && "mesh" in stage ? /** @type {SolidStage} */ (stage) : undefined;
  };

  /** @param {"orbit" | "sun" | "pan"} what @param {number} across @param {number} down In pixels. */
  function move(what, across, down) {
    const stage = solid();
    if (!stage) return;
    if (what === "sun") {
      view.sun = turned(view.sun ?? stage.sun, across / 150, -down / 150, 0.02);
    } else if (what === "pan") {
      const [[right, up], share] = [cameraAxes(stage, view), (0.55 * view.zoom) / area.clientHeight];
      view.shift = plus(plus(view.shift, right, -across * share), up, down * share);
    } else {
      [view.turn, view.tilt] = [view.turn - across / 150, clamp(view.tilt + down / 150, -1.2, 1.25)];
    }
    changed();
  }

  /** @param {number} steps */
  function zoom(steps) {
    view.zoom = clamp(view.zoom * 1.15 ** steps, 0.02, 20);
    changed();
  }

  /** A little in the past, so that it shows while time is paused. @param {number} x @param {number} y */
  function touch(x, y) {
    const time = view.time - 0.15;
    view.touches = [...view.touches.filter((old) => old.time <= time), { x, y, time }].slice(-200);
    changed();
  }

  onDrag(area, (event, across, down) => {
    const canvas = event.target;
    if (solid()) {
      move(event.shiftKey ? "sun" : event.buttons > 1 || event.altKey ? "pan" : "orbit", across, down);
    } else if (event.type === "pointerdown" && canvas instanceof HTMLCanvasElement) {
      const scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
      const x = 0.5 + (event.offsetX - canvas.clientWidth / 2) / (scale * canvas.width);
      const y = 0.5 + (event.offsetY - canvas.clientHeight / 2) / (scale * canvas.height);
      if (x >= 0 && x <= 1 && y >= 0 && y <= 1) touch(x, y);
    }
  });
  area.addEventListener("contextmenu", (event) => solid() && event.preventDefault());
  area.addEventListener("wheel", (event) => {
    if (!solid()) return;
    event.preventDefault();
    zoom(clamp(event.deltaY / (event.deltaMode ? 3 : 100), -2, 2));
  });
  area.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey) return;
    if (arrow) move(event.shiftKey ? "sun" : event.altKey ? "pan" : "orbit", 20 * arrow[0], 20 * arrow[1]);
    else if (["+", "=", "-"].includes(event.key)) zoom(event.key === "-" ? 1 : -1);
    else if (event.key === "Enter") touch(0.5, 0.5);
    else return;
    event.preventDefault();
  });
}
