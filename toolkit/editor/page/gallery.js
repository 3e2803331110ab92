// The gallery of presets.

import { el, fill, messageOf, themeButton } from "./dom.js";
import { hasUnsaved } from "./draft.js";

/** @param {Backend} backend @param {AbortSignal} signal */
export function showGallery(backend, signal) {
  const search = el("input", { type: "search", placeholder: "Find a preset", "aria-label": "Find a preset" });
  const [list, none] = [
    el("div"),
    el("p", { class: "empty", hidden: true }, "No preset has that in its name or description."),
  ];
  /** @type {Map<string, HTMLElement>} */
  let made = new Map();
  /** @type {[Card, HTMLImageElement][]} */
  const waiting = [];
  let drawing = 0;

  // Two at a time, so that the server is soon free for the preset that is opened.
  async function drawPictures() {
    drawing += 1;
    for (let next = waiting.shift(); next && !signal.aborted; next = waiting.shift()) {
      const [card, image] = next;
      try {
        image.src = await backend.picture(card, signal);
      } catch (error) {
        image.replaceWith(el("span", { class: "broken" }, messageOf(error)));
      }
    }
    drawing -= 1;
  }

  /** @param {Card} card */
  function cardOf(card) {
    const image = el("img", { alt: "", onload: () => URL.revokeObjectURL(image.src) });
    if (!card.error) waiting.push([card, image]);
    const unsaved = hasUnsaved(backend, card.name) && el("span", { class: "tag unsaved" }, "Unsaved");
    return el(
      "a",
      { class: "card", href: `#${encodeURIComponent(card.name)}` },
      el("span", { class: "picture" }, card.error ? el("span", { class: "broken" }, card.error) : image, unsaved),
      el(
        "span",
        { class: "title" },
        el("strong", {}, card.title),
        card.effect && el("span", { class: "tag" }, card.effect),
      ),
      el("span", { class: "about" }, card.error ? "It has a mistake." : card.description),
    );
  }

  function filter() {
    const wanted = search.value.trim().toLowerCase();
    for (const card of made.values()) card.hidden = !card.textContent?.toLowerCase().includes(wanted);
    none.hidden = [...made.values()].some((card) => !card.hidden);
  }

  async function refresh() {
    const [cards, old] = [await backend.cards(), made];
    made = new Map();
    /** @param {string} title @param {boolean} builtIn @param {string} otherwise */
    const section = (title, builtIn, otherwise = "") => {
      const grid = cards
        .filter((card) => card.builtIn === builtIn)
        .map((card) => {
          const key = JSON.stringify(card);
          return /** @type {HTMLElement} */ (made.set(key, old.get(key) ?? cardOf(card)).get(key));
        });
      const body = grid.length
        ? el("div", { class: "cards" }, ...grid)
        : otherwise && el("p", { class: "empty" }, otherwise);
      return body && el("section", {}, el("h2", {}, title), body);
    };
    const start = "None yet. Open a built-in preset, tune it, and choose Save as.";
    fill(list, section("This project", false, backend.live ? start : ""), section("Built in", true));
    filter();
    for (let lane = drawing; lane < 2; lane++) drawPictures();
  }

  const show = () =>
    refresh().catch((error) => fill(list, el("p", { class: "notice bad", role: "alert" }, messageOf(error))));
  search.addEventListener("input", filter);
  backend.watch("", show, signal);
  show();
  const brand = el(
    "h1",
    {},
    el("img", { src: "icon.svg", alt: "" }),
    "shaderkit",
    el("span", {}, backend.project.name),
  );
  return el("div", { class: "gallery" }, el("header", {}, brand, search, themeButton()), el("main", {}, list, none));
}
