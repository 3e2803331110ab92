// The editor's screen. It lays out the parts that show a session, and gives them their keys.

import { makeHeader, makeOwnTools } from "./bars.js";
import { el } from "./dom.js";
import { valuesOf } from "./draft.js";
import { onFiles } from "./drops.js";
import { makeNotices } from "./notices.js";
import { makePanel } from "./panel.js";
import { Session } from "./session.js";
import { makeViewer } from "./viewer.js";

const DROPPABLE = { canvas: "a screenshot", surface: "a mesh or a texture set", overlay: "a level's mesh" };

/** @param {Backend} backend @param {string} name @param {AbortSignal} signal */
export function showEditor(backend, name, signal) {
  const session = new Session(backend, name, update, signal);
  const [header, tools, notices] = [makeHeader(session), makeOwnTools(session), makeNotices(session)];
  const viewer = makeViewer(session, tools.element, notices, signal);
  const panel = makePanel(session, viewer.toggleMap);
  const element = el("div", { class: "editor" }, header.element, el("main", {}, viewer.element, panel.element));

  /** @type {HTMLElement | undefined} A box in which Ctrl+Z is the browser's, to undo the typing. */
  let halfTyped;

  function update() {
    const { look, stage } = session.now;
    if (look) panel.show(look, valuesOf(look, session.draft.changes), stage);
    element.dataset.invites = `Drop ${look ? DROPPABLE[look.domain] : "a file"}`;
    element.ariaBusy = String(session.isBusy);
    tools.update(element.dataset.invites);
    header.update();
    notices.update();
    viewer.redraw();
  }

  /** @param {KeyboardEvent} event */
  function shortcut(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const isTyping = target.matches("select, input:not([type=range], [type=checkbox], [type=color])");
    if (document.querySelector("dialog") || event.altKey) return;
    if (isCommand && key === "s" && backend.live) {
      target.blur(); // which takes in what is half typed
      target.focus();
      session.save(event.shiftKey);
    } else if (isCommand && (key === "z" || key === "y") && target !== panel.search && target !== halfTyped) {
      session.act(() => (key === "y" || event.shiftKey ? session.draft.redo() : session.draft.undo()));
    } else if (isCommand || isTyping) return;
    else if (key === " " && !target.matches("button, summary, [type=checkbox], [type=color]")) viewer.togglePlay();
    else if (key === "b") session.toggleCompare();
    else if (key === "/") panel.search.focus();
    else return;
    event.preventDefault();
  }

  element.addEventListener("input", ({ target }) => {
    halfTyped = target instanceof HTMLInputElement && target.type === "text" ? target : undefined;
  });
  for (const type of ["change", "focusout"]) {
    element.addEventListener(type, () => {
      halfTyped = undefined;
    });
  }
  addEventListener("keydown", shortcut, { signal });
  if (backend.live) onFiles(element, (files) => session.take(files), signal);
  session.reload();
  return element;
}
