// Builds elements. Text only ever goes in as text, so nothing in a preset can become markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * A key that starts with "on" is a listener, and any other an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: never) => void)>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

const ICONS = {
  back: "M12 4l-6 6 6 6",
  undo: "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3",
  reset: "M4 4v4h4M4.5 8a6 6 0 11-.2 3.5",
  play: "M6 4l10 6-10 6z",
  pause: "M7 4v12M13 4v12",
  compare: "M3 4h14v12H3zM10 2v16",
  frame: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  upload: "M10 13V3M6 7l4-4 4 4M3 13v4h14v-4",
  close: "M5 5l10 10M15 5L5 15",
  shuffle: "M4 4h12v12H4zM7.5 7.5h.01M10 10h.01M12.5 12.5h.01",
  link: "M8 6H7a4 4 0 000 8h1M12 6h1a4 4 0 010 8h-1M7 10h6",
  theme: "M10 3a7 7 0 000 14 7 7 0 000-14v14M10 7h4M10 10h6M10 13h4",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @param {string} text @param {() => unknown} onclick */
export function button(text, onclick, style = "") {
  return el("button", { type: "button", class: style, onclick }, text);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return el("button", { type: "button", class: "icon", title: label, "aria-label": label, onclick }, icon(name));
}

/** @param {(files: File[]) => unknown} chosen */
export function pickFiles(chosen) {
  const input = el("input", { type: "file", multiple: true, onchange: () => chosen([...(input.files ?? [])]) });
  input.click();
}

/**
 * Calls `moved` from the press of a pointer to its release, with how far it has just gone.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent, across: number, down: number) => void} moved
 */
export function onDrag(element, moved) {
  let last = [0, 0];
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
    else if (!element.hasPointerCapture(event.pointerId)) return;
    const [x, y] = event.type === "pointerdown" ? [event.clientX, event.clientY] : last;
    last = [event.clientX, event.clientY];
    moved(event, event.clientX - x, event.clientY - y);
  };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
    element.addEventListener(type, follow);
  }
}

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {unknown} error */
export function messageOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

/** @param {string} text */
export function toast(text) {
  const note = el("p", { onanimationend: () => note.remove() }, text);
  document.getElementById("toast")?.replaceChildren(note);
}

/**
 * Shows a modal dialog. Its `show` replaces what it says, and it goes when it is closed.
 * @param {string} title
 */
export function dialog(title) {
  const [heading, body, foot] = [el("h2", { id: "dialog-title" }, title), el("div", { class: "body" }), el("footer")];
  const box = el("dialog", { "aria-labelledby": "dialog-title", onclose: () => box.remove() }, heading, body, foot);
  document.body.append(box);
  box.showModal();
  return {
    box,
    close: () => box.close(),
    /** @param {Child[]} content @param {Child[]} buttons */
    show(content, buttons, newTitle = title) {
      heading.textContent = newTitle;
      fill(body, ...content);
      fill(foot, ...buttons);
      /** @type {HTMLElement | null} */ (box.querySelector("input, textarea, button"))?.focus();
    },
  };
}

export function themeButton() {
  return iconButton("theme", "Switch between light and dark", () => {
    const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const now = document.documentElement.dataset.theme ?? (isDark ? "dark" : "light");
    document.documentElement.dataset.theme = now === "dark" ? "light" : "dark";
    localStorage.setItem("shaderkit theme", document.documentElement.dataset.theme);
  });
}
