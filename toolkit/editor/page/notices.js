// What is laid over the live view: mistakes, warnings, and the progress of what is being made.

import { button, el, fill, iconButton } from "./dom.js";

/** @typedef {{text: string, style: string, actions?: Record<string, () => unknown>}} Notice */

/** @param {HTMLElement} area */
export function makeNotices(area) {
  const [list, label, bar] = [el("div"), el("span"), el("progress")];
  const working = el("p", { class: "working", role: "status", hidden: true }, label, bar);
  area.append(list, working);
  const dismissed = new Set();
  let shown = "";
  /** @param {(Notice | false | undefined | "")[]} notices @param {Heard["progress"]} progress */
  return (notices, progress) => {
    working.hidden = !progress;
    label.textContent = progress?.label ?? "";
    if (progress?.share) bar.value = progress.share;
    else bar.removeAttribute("value");

    const wanted = notices.flatMap((notice) => notice || []).filter(({ text }) => !dismissed.has(text));
    const key = JSON.stringify(wanted.map(({ text, actions }) => [text, Object.keys(actions ?? {})]));
    if (key === shown) return;
    shown = key;
    const boxes = wanted.map(({ text, style, actions = {} }) => {
      const buttons = Object.entries(actions).map(([name, action]) => button(name, action));
      const dismiss = iconButton("close", "Dismiss", () => {
        dismissed.add(text);
        dismiss.parentElement?.remove();
      });
      return el(
        "div",
        { class: `notice ${style}`, role: "alert" },
        el(/\n {4}/.test(text) ? "pre" : "p", {}, text),
        ...buttons,
        style === "warn" && dismiss,
      );
    });
    fill(list, ...boxes);
  };
}
