// The dialogs of Save and Save as, and a static gallery's Copy.

import { button, dialog, el, messageOf, toast } from "./dom.js";
import { same } from "./draft.js";
import { job } from "./server.js";
import { hexOf } from "./widgets.js";

/** @param {string} file @returns {Promise<string>} "mine", "theirs", or "" to do nothing. */
export function askAboutDisk(file) {
  const box = dialog("This preset has changed on disk");
  const text = `${file} has changed since you began to tune it. Saving writes the values that you changed here, and keeps the rest of the new file.`;
  /** @param {string} answer */
  const give = (answer) => () => box.box.close(answer);
  box.show(
    [el("p", {}, text)],
    [
      button("Cancel", give("")),
      button("Discard my changes", give("theirs")),
      button("Save my changes", give("mine"), "primary"),
    ],
  );
  return new Promise((resolve) => box.box.addEventListener("close", () => resolve(box.box.returnValue)));
}

/** @param {string} preset @param {Look} look @param {Changes} changes @returns {Promise<string>} Its name, or "". */
export function saveAs(preset, look, changes) {
  const box = dialog("Save as a new preset");
  const name = el("input", {
    value: look.file ? `${look.title}-2` : `my-${look.title}`,
    spellcheck: "false",
    required: true,
  });
  const fault = el("p", { class: "notice bad", role: "alert", hidden: true });
  /** @param {Event} [event] */
  const submit = async (event) => {
    event?.preventDefault();
    try {
      box.box.close(String(await job("save-as", { preset, changes, name: name.value })));
    } catch (error) {
      Object.assign(fault, { hidden: false, textContent: messageOf(error) });
    }
  };
  const about = look.file
    ? `It will be a copy of ${look.title} with your changes.`
    : `It will extend ${look.title}, and hold only what differs. Under a built-in preset's name, it takes that one's place in this project.`;
  const form = el("form", { onsubmit: submit }, el("label", {}, "Name", name), el("p", {}, about), fault);
  box.show([form], [button("Cancel", box.close), button("Save", submit, "primary")]);
  name.select();
  return new Promise((resolve) => box.box.addEventListener("close", () => resolve(box.box.returnValue)));
}

/** @param {Look} look @param {Values} values */
export function copyPreset(look, values) {
  const lines = look.controls
    .filter(({ key }) => !same(values[key], look.saved[key]))
    .map(({ key, kind }) => {
      const value = kind === "color" ? hexOf(/** @type {number[]} */ (values[key])) : values[key];
      return `${key} = ${JSON.stringify(value).replaceAll(",", ", ")}\n`;
    });
  const text = `format = 1\nextend = ${JSON.stringify(look.reference)}\n\n[parameters]\n${lines.join("")}`;
  const area = el(
    "textarea",
    { readonly: true, rows: Math.min(lines.length + 5, 16), "aria-label": "The preset" },
    text,
  );
  const box = dialog("Copy the preset");
  box.show(
    [el("p", {}, "Put this in a new .toml file in the project's preset folder."), area],
    [button("Done", box.close, "primary")],
  );
  area.select();
  // A page that is not served securely has no clipboard, and leaves the selected text to the user.
  navigator.clipboard?.writeText(text).then(
    () => box.box.querySelector("h2")?.replaceChildren("Copied to the clipboard"),
    () => toast("Copy the selected text."),
  );
}
