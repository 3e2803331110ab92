// What is laid over the live view: mistakes, warnings, and the progress of what is being made.

import { button, el, fill, iconButton, messageOf } from "./dom.js";

/** @param {import("./session.js").Session} session */
export function makeNotices(session) {
  const [list, label, bar] = [el("div"), el("span"), el("progress")];
  const working = el("p", { class: "working", role: "status", hidden: true }, label, bar);
  const dismissed = new Set();
  let [shown, drawFault] = ["", ""];

  /** @param {string} text @param {string} style @param {import("./dom.js").Child} [action] */
  const notice = (text, style, action) =>
    el("div", { class: `notice ${style}`, role: "alert" }, el(/\n {4}/.test(text) ? "pre" : "p", {}, text), action);

  /** @param {string} text */
  const warning = (text) =>
    !dismissed.has(text) &&
    notice(
      messageOf(text),
      "warn",
      iconButton("close", "Dismiss", () => dismissed.add(text) && update()),
    );

  function update() {
    const { now, draft, remark } = session;
    const making = now.progress && { ...now.progress, label: `Making the ${now.progress.label}` };
    const progress =
      session.sending ?? making ?? (now.isBusy && !now.stage ? { label: "Opening", share: 0 } : undefined);
    working.hidden = !progress;
    label.textContent = progress?.label ?? "";
    if (progress?.share) bar.value = progress.share;
    else bar.removeAttribute("value");

    const isStale = now.look?.file && draft.isUnsaved && draft.stamp !== now.look.stamp;
    const stale = `${now.look?.file} has changed on disk. You see the new file with your changes on top.`;
    const warnings = isStale ? [stale, ...now.warnings] : now.warnings;
    const wanted = JSON.stringify([now.fault, drawFault, warnings, dismissed.size, remark]);
    if (wanted === shown) return; // or a screen reader would say them again
    shown = wanted;
    const key = now.fault?.key;
    fill(
      list,
      now.fault && notice(now.fault.message, "bad", key && button(`Take out ${key}`, () => session.takeOut(key))),
      drawFault && notice(drawFault, "bad"),
      ...warnings.map(warning),
      remark &&
        notice(
          remark.text,
          remark.style,
          iconButton("close", "Dismiss", () => session.say(undefined)),
        ),
    );
  }

  return {
    element: el("div", { class: "notices" }, list, working),
    update,
    /** Why the last frame could not be drawn, or "". @param {string} message */
    drew(message) {
      if (message === drawFault) return;
      drawFault = message;
      update();
    },
  };
}
