// The input for each kind of value.

import { ARROWS, el, iconButton, onDrag, pickFiles } from "./dom.js";
import { numberBox, slider } from "./sliders.js";
import { titleOf } from "./tiles.js";
import { scaled, unit } from "./vectors.js";

const SIZES = [32, 64, 128, 256, 512, 1024, 2048, 4096];

/** @typedef {(files: File[]) => Promise<string[]>} Upload Gives the page's name for each. */

/**
 * The sky from above: its middle is straight up, and its rim the horizon.
 * @param {string} label @param {(toward: Vector, done: boolean) => void} set
 */
export function disc(label, set) {
  const knob = el("span");
  const element = el("div", { class: "disc", tabindex: 0, role: "application", title: label }, knob);
  element.ariaLabel = `${label}. The arrow keys move it.`;
  let place = [0, 0];
  /** @param {number} x @param {number} z @param {boolean} done */
  const point = (x, z, done) => {
    const [angle, [across, along]] = [(Math.min(Math.hypot(x, z), 1) * Math.PI) / 2, unit([x, z])];
    set([across * Math.sin(angle), Math.cos(angle), along * Math.sin(angle)], done);
  };
  onDrag(element, (event) => {
    const { left, top, width } = element.getBoundingClientRect();
    point(
      (2 * (event.clientX - left)) / width - 1,
      (2 * (event.clientY - top)) / width - 1,
      event.type === "pointerup",
    );
  });
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    point(place[0] + arrow[0] / 12, place[1] + arrow[1] / 12, true);
  });
  return {
    element,
    /** @param {Vector} toward */
    show(toward) {
      const [x, y, z] = unit(toward);
      place = scaled(unit([x, z]), Math.min((2 * Math.acos(y)) / Math.PI, 1));
      Object.assign(knob.style, { left: `${50 + 50 * place[0]}%`, top: `${50 + 50 * place[1]}%` });
    },
  };
}

/** @param {Control} control @param {Setter} set @returns {Widget} */
function direction(control, set) {
  let parts = [0, 1, 0];
  const dial = disc(control.label, (toward, done) => {
    const length = Math.min(Math.hypot(...parts), control.high) || 1; // which may count too
    set(
      toward.map((part) => Number((part * length).toFixed(2 - Math.floor(Math.log10(Math.min(length + 0.01, 1))))) + 0),
      done,
    );
  });
  const boxes = [..."xyz"].map((axis, index) =>
    numberBox(control, `${control.label} ${axis}`, (value) => {
      if (parts.with(index, value).some(Boolean)) set(parts.with(index, value), true);
    }),
  );
  const labels = boxes.map((box, index) => el("span", {}, "XYZ"[index], box.element));
  return {
    element: el("div", { class: "direction" }, dial.element, el("div", {}, ...labels)),
    show(value) {
      parts = /** @type {number[]} */ (value);
      dial.show(parts);
      for (const [index, box] of boxes.entries()) box.show(parts[index]);
    },
  };
}

/** A pair that starts out equal moves together, until it is unlinked. @param {Control} control @param {Setter} set @returns {Widget} */
function vector(control, set) {
  const usual = /** @type {number[]} */ (control.default);
  let parts = usual;
  const link = iconButton("link", `Move both parts of ${control.label} together`, () => {
    link.ariaPressed = String(link.ariaPressed !== "true");
  });
  const sliders = usual.map((part, index) =>
    slider(control, `${control.label} ${"xyzw"[index]}`, part, (value, done) =>
      set(link.ariaPressed === "true" ? [value, value] : parts.with(index, value), done),
    ),
  );
  return {
    element: el("div", { class: "vector" }, ...sliders.map((one) => one.element), usual.length === 2 && link),
    show(value) {
      parts = /** @type {number[]} */ (value);
      const isEven = parts.length === 2 && parts[0] === parts[1];
      link.ariaPressed = String(isEven && (link.ariaPressed ?? String(parts[0] !== 0)) === "true");
      for (const [index, one] of sliders.entries()) one.show(parts[index]);
    },
  };
}

/** @param {number[]} parts */
export function hexOf(parts) {
  const digits = parts.map((part) =>
    Math.round(255 * part)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${digits.slice(0, digits[3] === "ff" ? 3 : 4).join("")}`;
}

/** @param {Control} control @param {Setter} set @returns {Widget} */
function color(control, set) {
  let parts = [0, 0, 0, 1];
  /** @param {string} text @param {boolean} done */
  const typed = (text, done, alpha = 1) => {
    const digits = text.trim().match(/^#?([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/i)?.[1];
    const pairs = digits?.length === 3 ? [...digits].map((digit) => digit + digit) : digits?.match(/../g);
    if (pairs) set([...pairs.map((pair) => Number.parseInt(pair, 16) / 255), alpha].slice(0, 4), done);
    hex.value = hexOf(parts);
  };
  /** @param {Event} event */
  const picked = (event) => typed(swatch.value, event.type === "change", parts[3]);
  /** @param {Event} event */
  const faded = (event) => set(parts.with(3, opacity.valueAsNumber / 255), event.type === "change");
  const swatch = el("input", { type: "color", "aria-label": control.label, oninput: picked, onchange: picked });
  const hex = el("input", {
    class: "hex",
    spellcheck: "false",
    "aria-label": `${control.label}, in hex`,
    onchange: () => typed(hex.value, true),
  });
  const opacity = el("input", {
    type: "range",
    max: 255,
    title: "Alpha",
    "aria-label": `${control.label}, alpha`,
    oninput: faded,
    onchange: faded,
  });
  return {
    element: el("div", { class: "color" }, swatch, hex, opacity),
    show(value) {
      const isTyping = document.activeElement === hex && value === parts;
      parts = /** @type {number[]} */ (value);
      if (!isTyping) hex.value = hexOf(parts);
      swatch.value = hexOf(parts).slice(0, 7);
      opacity.valueAsNumber = Math.round(255 * parts[3]);
      opacity.style.setProperty("--color", swatch.value);
    },
  };
}

/** @param {Control} control @param {(text: string) => void} set @returns {Widget} */
function textBox(control, set, placeholder = "") {
  let current = "";
  const onchange = () => {
    set(element.value.trim());
    element.value = current; // which is the old value, if the new one has not been taken
  };
  const element = el("input", { "aria-label": control.label, placeholder, onchange });
  return {
    element,
    show(value) {
      if (value !== current || document.activeElement !== element) element.value = String(value);
      current = String(value);
    },
  };
}

/** @param {Control} control @param {Setter} set @param {Upload} upload @returns {Widget} */
function file(control, set, upload) {
  const isList = control.kind === "files";
  /** @param {string[]} names */
  const named = (names) => set(isList ? names : (names[0] ?? ""), true);
  /** @param {File[]} files */
  const chosen = async (files) => {
    // A mesh may come with its buffers and materials.
    const names = await upload(files);
    const meshes = names.filter((name) => /\.(obj|gltf|glb|ply|stl)$/i.test(name));
    if (names.length) named(meshes.length ? meshes : names);
  };
  /** @type {string[]} */
  let current = [];
  /** @param {string} name */
  const plain = (name) => name.replace(/^dropped:\w+\//, "");
  /** @param {string} text */
  const typed = (text) => {
    const names = text.split(isList ? /\s*;\s*/ : "\n").filter(Boolean);
    named(names.map((name) => current.find((known) => plain(known) === name) ?? name));
  };
  const box = textBox(control, typed, "Path in the project");
  const choose = iconButton("upload", `Choose a file for ${control.group}: ${control.label}`, () => pickFiles(chosen));
  return {
    element: el("div", { class: "file" }, box.element, choose),
    show(value) {
      current = [value].flat().map(String);
      box.show(current.map(plain).join("; "));
    },
  };
}

/** @param {Control} control @param {Value[]} choices @param {(choice: Value) => string} name @param {Setter} set @returns {Widget} */
function menu(control, choices, name, set) {
  const options = choices.map((choice) => el("option", {}, name(choice)));
  const element = el(
    "select",
    { "aria-label": control.label, onchange: () => set(choices[element.selectedIndex], true) },
    ...options,
  );
  return {
    element,
    show(value) {
      if (!choices.includes(value))
        element.add(el("option", { disabled: value === "" }, name(value)), choices.push(value));
      element.selectedIndex = choices.indexOf(value);
    },
  };
}

/** @param {Control} control @param {Setter} set @param {Upload} upload @returns {Widget} */
export function widgetFor(control, set, upload) {
  switch (control.kind) {
    case "float":
    case "int": {
      if (!control.key.endsWith(".seed")) return slider(control, control.label, Number(control.default), set);
      const box = numberBox(control, control.label, set);
      const shuffle = iconButton("shuffle", `Another seed for ${control.group}`, () =>
        set(Math.floor(Math.random() * 1e4), true),
      );
      return { element: el("div", { class: "file" }, box.element, shuffle), show: box.show };
    }
    case "bool": {
      const element = el("input", { type: "checkbox", role: "switch", "aria-label": control.label });
      element.onchange = () => set(element.checked, true);
      return { element, show: (value) => Object.assign(element, { checked: value }) };
    }
    case "choice":
      return menu(
        control,
        [...(control.choices ?? [])],
        (choice) => (choice ? titleOf(String(choice)) : "From the file"),
        set,
      );
    case "size": {
      const sizes = typeof control.default === "string" ? SIZES.map(String) : SIZES;
      return menu(
        control,
        [...(control.low === 0 ? [0] : []), ...sizes],
        (size) => (size ? `${size} px` : "Automatic"),
        set,
      );
    }
    case "color":
      return color(control, set);
    case "direction":
      return direction(control, set);
    case "file":
    case "files":
      return file(control, set, upload);
    case "text":
      return textBox(control, (text) => set(text, true));
    default:
      return vector(control, set);
  }
}
