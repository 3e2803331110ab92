// The panel of controls: the few that matter first, the rest by their groups, and the textures on a tab of their own.

import { el, fill, iconButton } from "./dom.js";
import { same } from "./draft.js";
import { short } from "./sliders.js";
import { drawTiled, titleOf } from "./tiles.js";
import { hexOf, widgetFor } from "./widgets.js";

/** @param {Control} control @param {Value} value */
function spoken(control, value) {
  if (control.kind === "color") return hexOf(/** @type {number[]} */ (value));
  if (typeof value === "boolean") return value ? "on" : "off";
  return (
    [value]
      .flat()
      .map((part) => (typeof part === "number" ? short(part) : part))
      .join(", ") || "none"
  );
}

/** @param {import("./session.js").Session} session @param {(name: string) => void} showMap */
export function makePanel(session, showMap) {
  /** @type {Map<string, ReturnType<typeof makeRow>>} By each one's whole description, so that it keeps the focus. */
  let rows = new Map();
  /** @type {Map<string, HTMLDetailsElement>} */
  const groups = new Map();
  /** @type {Look | undefined} */
  let current;
  let maps = "";

  const help = el(
    "footer",
    { class: "help", id: "help" },
    "Point at a control to read what it does. A dot marks what differs from the parent.",
  );
  const strip = el("div", { class: "maps" });
  const lists = { Look: el("div", { class: "groups" }), Textures: el("div", { class: "groups" }) };
  const pages = [el("div", {}, lists.Look), el("div", { hidden: true }, strip, lists.Textures)];
  const tabs = Object.keys(lists).map((name, index) =>
    el("button", { type: "button", "aria-pressed": String(!index), onclick: () => turnTo(index) }, name),
  );
  const search = el("input", {
    type: "search",
    placeholder: "Find a control",
    "aria-label": "Find a control",
    oninput: filter,
  });

  /** @param {number} page */
  function turnTo(page) {
    for (const [index, tab] of tabs.entries()) tab.ariaPressed = String(index === page);
    search.value = "";
    filter();
  }

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const { control, element } of rows.values()) {
      element.hidden = !`${control.key} ${control.label} ${control.group}`.toLowerCase().includes(wanted);
    }
    for (const group of groups.values()) group.open ||= Boolean(wanted && group.querySelector(".row:not([hidden])"));
    for (const [index, page] of pages.entries()) page.hidden = !wanted && tabs[index].ariaPressed !== "true";
    strip.hidden = Boolean(wanted);
  }

  /** @param {Control} control */
  function makeRow(control) {
    const { key } = control;
    const widget = widgetFor(
      control,
      (value, done) => session.change({ [key]: value === "" && key !== "description" ? null : value }, done),
      (files) => session.upload(files),
    );
    const reset = iconButton("reset", `Reset ${control.label}`, () => {
      /** @type {HTMLElement | null} */ (element.querySelector("input, select"))?.focus(); // since the button goes
      session.change({ [key]: null });
    });
    const explain = () => {
      const parent = `In ${current?.parentName}: ${spoken(control, current?.parent[key] ?? control.default)}`;
      const unseen = control.unseen ? " It shows only in the game." : "";
      fill(help, el("code", {}, key), el("span", {}, control.meaning + unseen), el("small", {}, parent));
    };
    const label = el("span", { class: "label" }, control.label);
    const element = el(
      "div",
      { class: "row", "data-key": key, onfocusin: explain, onpointerenter: explain },
      label,
      widget.element,
      reset,
    );
    for (const input of element.querySelectorAll("input, select, .disc"))
      input.setAttribute("aria-describedby", "help");
    return { control, element, widget };
  }

  /** @param {Look} look */
  function layOut(look) {
    const old = rows;
    rows = new Map(
      look.controls.map((control) => [JSON.stringify(control), old.get(JSON.stringify(control)) ?? makeRow(control)]),
    );
    if (JSON.stringify([...rows.keys()]) === JSON.stringify([...old.keys()])) return;
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    for (const [tab, list] of Object.entries(lists)) {
      const own = [...rows.values()].filter(({ control }) => control.key.includes(".") === (tab === "Textures"));
      /** @param {Control} control */
      const groupOf = (control) => (control.featured ? "Essentials" : control.group);
      /** @param {string} name */
      const rank = (name) => Number(name === "Preset") - Number(name === "Essentials");
      const names = [...new Set(own.map(({ control }) => groupOf(control)))].sort(
        (one, other) => rank(one) - rank(other),
      );
      const made = names.map((name, index) => {
        const group = groups.get(tab + name) ?? el("details", { open: index < (tab === "Look" ? 2 : 1) });
        groups.set(tab + name, group);
        fill(
          group,
          el("summary", {}, name),
          ...own.filter(({ control }) => groupOf(control) === name).map((row) => row.element),
        );
        return group;
      });
      fill(list, ...made);
    }
    focused?.focus({ preventScroll: true });
    filter();
  }

  /** @param {Stage} stage */
  function showMaps(stage) {
    const names = Object.keys(stage.maps);
    if (maps !== names.join()) {
      maps = names.join();
      const title = "Show it large, or go back to the effect";
      fill(
        strip,
        ...names.map((name) =>
          el("button", { type: "button", title, onclick: () => showMap(name) }, el("canvas"), titleOf(name)),
        ),
      );
    }
    for (const [index, canvas] of strip.querySelectorAll("canvas").entries()) {
      const texture = stage.textures[stage.maps[names[index]]];
      drawTiled(canvas, texture, stage, 64, texture.repeat ? 2 : 1);
    }
  }

  const top = el("div", { class: "tabs" }, el("div", { class: "segments" }, ...tabs), search);
  return {
    element: el(
      "aside",
      { class: "panel", "aria-label": "Controls" },
      top,
      el("div", { class: "scroller" }, ...pages),
      help,
    ),
    search,
    /** @param {Look} look @param {Values} values @param {Stage | undefined} stage */
    show(look, values, stage) {
      if (look !== current) layOut(look);
      current = look;
      for (const { control, element, widget } of rows.values()) {
        const { key, needs = {} } = control;
        widget.show(values[key]);
        const isAbsent = control.source && !values[key];
        element.classList.toggle("differs", !isAbsent && !same(values[key], look.parent[key] ?? control.default));
        element.classList.toggle("idle", !Object.keys(needs).every((other) => same(values[other], needs[other])));
      }
      if (stage) showMaps(stage);
    },
  };
}
