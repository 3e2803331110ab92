// The live view, with its toolbar.

import { el, fill, icon, iconButton, messageOf } from "./dom.js";
import { PANES } from "./pane.js";
import { resetCamera, steer } from "./steering.js";
import { drawTiled, titleOf } from "./tiles.js";
import { disc } from "./widgets.js";

const HOUR = 3600; // after which Godot's clock starts again
const HINTS = {
  solid: "Drag to orbit · Scroll to zoom · Right-drag to pan · Shift-drag for the sun",
  splashes: "Click the water to splash it",
  rings: "Click the water to make rings",
  "": "",
};

/**
 * @param {import("./session.js").Session} session
 * @param {HTMLElement} extras More for the toolbar.
 * @param {ReturnType<typeof import("./notices.js").makeNotices>} notices
 * @param {AbortSignal} signal
 */
export function makeViewer(session, extras, notices, signal) {
  /** @type {View} */
  const view = { time: 0, channel: "lit", touches: [], turn: 0, tilt: 0, zoom: 1, shift: [0, 0, 0] };
  let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [isDue, lastTick, choices] = [false, 0, ""];

  const figures = Object.entries(PANES).map(([name, { canvas }]) =>
    el("figure", { hidden: true }, canvas, el("figcaption", {}, name === "before" ? "Saved" : "Now")),
  );
  const tiled = el("canvas", { class: "tiled", hidden: true, role: "img", "aria-label": "The texture, tiled" });
  const panes = el("div", { class: "panes" }, ...figures, tiled);
  const hint = el("p", { class: "hint" });
  const sun = disc("Sun", (toward) => look({ sun: [toward[0], Math.max(toward[1], 0.02), toward[2]] }));
  const frame = iconButton("frame", "Reset the camera and the sun", () => {
    resetCamera(view);
    redraw();
  });
  const corner = el("div", { class: "corner" }, sun.element, frame);

  const play = iconButton("pause", "Pause", togglePlay);
  /** @param {Event} event */
  const scrub = (event) => {
    const time = /** @type {HTMLInputElement} */ (event.target).valueAsNumber;
    isPlaying = false;
    if (time >= 0 && time <= HOUR) look({ time });
  };
  const track = el("input", { type: "range", min: 0, step: 0.05, "aria-label": "Time", oninput: scrub });
  const seconds = el("input", {
    type: "number",
    min: 0,
    max: HOUR,
    step: "any",
    "aria-label": "Seconds",
    oninput: scrub,
  });
  const clock = el("div", { class: "clock" }, play, track, seconds);
  const level = el("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.002,
    oninput: () => look({ line: level.valueAsNumber }),
  });
  const line = el("label", { class: "line", title: "Where the effect lies on your screenshot" }, "Line", level);
  const channel = el("select", { "aria-label": "What to show", onchange: () => look({ channel: channel.value }) });
  const compare = el(
    "button",
    { type: "button", title: "Before and after (B)", onclick: () => session.toggleCompare() },
    icon("compare"),
    "Compare",
  );
  const stageArea = el("div", { class: "stage" }, panes, hint, corner, notices.element);
  const toolbar = el("div", { class: "toolbar" }, clock, line, extras, channel, compare);

  /** @param {Partial<View>} change */
  function look(change) {
    Object.assign(view, change);
    redraw();
  }

  function togglePlay() {
    isPlaying = !isPlaying;
    redraw();
  }

  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  /** @param {Subject} subject */
  function showTools({ look, stage }) {
    const flat = look.domain === "canvas" ? /** @type {FlatStage} */ (stage) : undefined;
    const maps = Object.keys(stage.maps);
    if (choices !== `${look.channels} ${maps}`) {
      choices = `${look.channels} ${maps}`;
      /** @param {string} label @param {string[]} names */
      const group = (label, names, prefix = "") =>
        names.length > 0 &&
        el("optgroup", { label }, ...names.map((name) => el("option", { value: prefix + name }, titleOf(name))));
      fill(
        channel,
        el("option", { value: "lit" }, "Result"),
        group("Before lighting", look.channels),
        group("Textures", maps, "map "),
      );
    }
    channel.value = view.channel;
    if (!channel.value) view.channel = channel.value = "lit";
    const isMap = view.channel.startsWith("map ");
    hint.textContent = isMap ? "" : HINTS[flat?.play ?? "solid"];
    corner.hidden = Boolean(flat) || isMap;
    if (!flat) sun.show(view.sun ?? /** @type {SolidStage} */ (stage).sun);
    line.hidden = !(flat && session.draft.setting && !flat.whole && !look.raw);
    if (line.hidden) view.line = undefined;
    level.valueAsNumber = view.line ?? flat?.place.line ?? 0;
    clock.hidden = !look.animated;
    if (play.title !== (isPlaying ? "Pause" : "Play")) {
      play.title = play.ariaLabel = isPlaying ? "Pause" : "Play";
      fill(play, icon(isPlaying ? "pause" : "play"));
    }
    track.max = String(Math.max(Number(track.max), 30 * Math.ceil((view.time + 0.001 * Number(isPlaying)) / 30), 30));
    track.valueAsNumber = view.time;
    if (document.activeElement !== seconds) seconds.value = view.time.toFixed(2);
    compare.ariaPressed = String(session.isComparing);
    panes.classList.toggle("flat", Boolean(flat));
    panes.classList.toggle("two", session.isComparing);
  }

  /** @param {number} now */
  function draw(now) {
    isDue = false;
    const [after, before] = [session.now, session.saved].map((feed) => session.subjectOf(feed));
    const { isComparing } = session;
    channel.hidden = compare.hidden = !after;
    if (!after || signal.aborted) return;
    const map = view.channel.startsWith("map ") && after.stage.textures[after.stage.maps[view.channel.slice(4)]];
    const isRunning = isPlaying && after.look.animated && !map;
    if (isRunning && lastTick) view.time = (view.time + Math.min((now - lastTick) / 1000, 0.25)) % HOUR;
    lastTick = isRunning ? now : 0;
    showTools(after);
    [figures[0].hidden, figures[1].hidden, tiled.hidden] = [!isComparing || Boolean(map), Boolean(map), !map];
    let failure = "";
    try {
      if (map) drawTiled(tiled, map, after.stage, 512);
      else PANES.after.draw(after, view);
      if (!map && isComparing && before) PANES.before.draw(before, view);
      figures[0].classList.toggle("waiting", !before);
      panes.classList.add("drawn");
      if (isRunning) redraw();
    } catch (error) {
      failure = messageOf(error);
    }
    notices.drew(failure);
  }

  corner.hidden = clock.hidden = line.hidden = true;
  steer(panes, view, () => session.now.stage, redraw);
  const sizes = new ResizeObserver(redraw);
  sizes.observe(panes);
  signal.addEventListener("abort", () => sizes.disconnect());
  addEventListener("resize", redraw, { signal });
  return {
    element: el("section", { class: "viewer", "aria-label": "Live view" }, stageArea, toolbar),
    redraw,
    togglePlay,
    /** Shows a map large, or the effect again. @param {string} name */
    toggleMap: (name) => look({ channel: view.channel === `map ${name}` ? "lit" : `map ${name}` }),
  };
}
