// The editor's header, and the tools for a user's own files. Each has an `update` that follows the session.

import { button, el, icon, iconButton, pickFiles, themeButton } from "./dom.js";
import { valuesOf } from "./draft.js";
import { copyPreset } from "./saving.js";

/** @param {import("./session.js").Session} session */
export function makeHeader(session) {
  const { backend, draft } = session;
  const back = el("a", { class: "icon", href: "#", title: "Gallery", "aria-label": "Gallery" }, icon("back"));
  const title = el("h1", {}, session.name);
  const about = el("span", { class: "about" });
  const state = el("span", { class: "tag unsaved" }, "Unsaved");
  const discard = button("Discard", () => session.discard(), "quiet");
  const undo = iconButton("undo", "Undo", () => session.act(() => draft.undo()));
  const redo = iconButton("redo", "Redo", () => session.act(() => draft.redo()));
  const save = button("Save", () => session.save());
  const build = button("Build", () => session.build(), "primary");
  build.title = "Save, build and verify";
  const copy = () => session.now.look && copyPreset(session.now.look, valuesOf(session.now.look, draft.changes));
  const actions = backend.live
    ? [button("Save as…", () => session.save(true)), save, build]
    : [button("Copy preset", copy, "primary")];
  const name = el("div", { class: "name" }, title, about, state);
  return {
    element: el("header", {}, back, name, discard, undo, redo, themeButton(), ...actions),
    update() {
      const { look } = session.now;
      if (look) {
        title.textContent = look.title;
        about.textContent = `${look.effect} · ${look.file || (backend.live ? "built in" : backend.project.name)}`;
      }
      [undo.disabled, redo.disabled] = [!draft.past.length, !draft.future.length];
      // Save and Build stay as they are, since the press on one may be what takes in a typed value.
      state.hidden = discard.hidden = !draft.isUnsaved;
      for (const action of actions) action.disabled = !look;
      save.hidden = !look?.file;
    },
  };
}

/** @param {import("./session.js").Session} session */
export function makeOwnTools(session) {
  const choose = () => pickFiles((files) => session.take(files.map((file) => [file.name, file])));
  const tryOn = el("button", { type: "button", onclick: choose }, icon("upload"), "Try your own");
  const bake = button("Bake on it", () => session.bakeOnSetting());
  const name = el("span");
  const remove = iconButton("close", "Go back to the usual scene", () => session.drawOn(""));
  const chip = el("span", { class: "chip" }, name, remove);
  return {
    element: el("div", { class: "extras", hidden: !session.backend.live }, chip, bake, tryOn),
    /** @param {string} invitation */
    update(invitation) {
      const { setting } = session.draft;
      tryOn.title = invitation;
      name.textContent = setting.split("/").at(-1) ?? "";
      chip.hidden = !setting;
      bake.hidden = !(setting && session.now.look?.controls.some(({ key }) => key === "bake.mesh"));
    },
  };
}
