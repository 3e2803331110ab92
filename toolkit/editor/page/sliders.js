// A slider with a box for the exact number.

import { el } from "./dom.js";
import { clamp } from "./vectors.js";

const STEPS = 200;

/**
 * Between a slider's place, from 0 to 1, and its value. A range such as 1 to 2,000 whose usual value is 4 is bent, so
 * that the values near that get their share of the track.
 * @param {number} low @param {number} high @param {number} usual
 */
function scaleOf(low, high, usual) {
  const zero = clamp(0, low, high);
  const span = Math.max(high - zero, zero - low) || 1;
  const share = Math.abs(usual - zero) / span || (span > 100 ? 0.02 : 1);
  const power = clamp(Math.log(share) / Math.log(0.3), 1, 8);
  /** @param {number} value @param {number} by */
  const bent = (value, by) => Math.sign(value) * Math.abs(value) ** by;
  const [start, end] = [low, high].map((value) => bent((value - zero) / span, 1 / power));
  return {
    /** @param {number} value */
    place: (value) => (bent((value - zero) / span, 1 / power) - start) / (end - start || 1),
    /** @param {number} place */
    value: (place) => zero + span * bent(start + place * (end - start), power),
  };
}

/** @param {number} value */
export const short = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));

/**
 * A comma counts as a point, and a number past an end as that end. What is no number is put back.
 * @param {Control} control @param {string} label @param {(value: number, done: boolean) => void} set
 */
export function numberBox(control, label, set) {
  let current = 0;
  /** @param {number} value */
  const show = (value) => {
    if (value !== current || document.activeElement !== element) element.value = short(value);
    current = value;
  };
  const onchange = () => {
    const typed = Number(element.value.trim().replace(",", ".").replace("\u2212", "-") || Number.NaN);
    const [low, high] = control.bounded ? [control.low, control.high] : [-1e38, 1e38];
    const value =
      control.kind === "int" ? clamp(Math.round(typed), -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) : typed;
    if (Number.isFinite(typed)) set(clamp(value, low, high), true);
    element.value = short(current);
  };
  const element = el("input", { class: "number", inputmode: "decimal", "aria-label": `${label}, exactly`, onchange });
  return { element, show };
}

/** @param {Control} control @param {string} label @param {number} usual @param {(value: number, done: boolean) => void} set */
export function slider(control, label, usual, set) {
  const { low, high, kind } = control;
  const isCounted = kind === "int" && high - low <= 64;
  const [scale, steps] = isCounted
    ? [scaleOf(low, high, high + high - low), high - low]
    : [scaleOf(low, high, usual), STEPS];
  let own = Number.NaN; // what the track last gave
  /** @param {Event} event */
  const moved = (event) => {
    const exact = scale.value(track.valueAsNumber / steps);
    const fineness = Math.abs(scale.value((track.valueAsNumber + 1) / steps) - exact);
    const digits = kind === "int" ? 0 : clamp(Math.ceil(-Math.log10(fineness)), 0, 7);
    own = clamp(Number(exact.toFixed(digits)), low, high);
    set(own, event.type === "change");
  };
  const track = el("input", {
    type: "range",
    min: 0,
    max: steps,
    "aria-label": label,
    oninput: moved,
    onchange: moved,
  });
  const box = numberBox(control, label, set);
  return {
    element: el("div", { class: "slider" }, track, box.element),
    /** @param {number} value */
    show(value) {
      if (value !== own) track.valueAsNumber = Math.round(steps * scale.place(value));
      own = value;
      track.ariaValueText = short(value);
      track.style.setProperty("--filled", String(track.valueAsNumber / steps));
      box.show(value);
    },
  };
}
