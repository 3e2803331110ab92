// The dialog of Build: its progress, and then the verdict or the conflicts.

import { button, dialog, el, messageOf } from "./dom.js";
import { job } from "./server.js";

/** @type {Record<string, string>} */
const VERDICTS = { passed: "Verified", failed: "Failed", unjudged: "Not judged", unreadable: "Not read" };
const ANSWERS = [
  { kind: "tuned", answer: "keep_tuned", text: "Keep the engine's values" },
  { kind: "edited", answer: "keep_edits", text: "Keep the hand edits" },
];

/** @param {string[]} lines */
const list = (lines, style = "") =>
  lines.length > 0 && el("ul", { class: style }, ...lines.map((line) => el("li", {}, line)));

/** @param {NonNullable<Outcome["folders"]>[0]} built */
function folderOf({ folder, target, written, status, problems, notes }) {
  const verdict = el("span", { class: `tag ${status === "passed" ? "good" : "bad"}` }, VERDICTS[status]);
  const state = written ? `${written} ${written === 1 ? "file" : "files"} written` : "up to date";
  const heading = el("h3", {}, el("code", {}, folder), el("small", {}, `${target} · ${state}`), verdict);
  return el("section", { class: "built" }, heading, list(problems, "problems"), list(notes));
}

/** @param {string} preset */
export function build(preset) {
  const box = dialog(`Build ${preset}`);

  /** @param {string[]} answers */
  async function run(answers) {
    const [label, bar, leaving] = [el("p", {}, "Building"), el("progress"), new AbortController()];
    box.box.addEventListener("close", () => leaving.abort());
    box.show([label, bar], [button("Cancel", box.close)]);
    /** @type {string[]} */
    const warnings = [];
    /** @param {Heard} event */
    const hear = ({ progress, warning }) => {
      if (warning) warnings.push(warning);
      if (progress) [label.textContent, bar.value] = [progress.label, progress.share];
    };
    try {
      const { conflicts, folders = [] } = /** @type {Outcome} */ (
        await job("build", { preset, answers }, hear, leaving.signal)
      );
      if (!conflicts)
        return box.show(
          [...folders.map(folderOf), list(warnings)],
          [button("Done", box.close, "primary")],
          `Built ${preset}`,
        );
      const offered = ANSWERS.filter(
        ({ kind, answer }) => !answers.includes(answer) && conflicts.some((one) => one.kind === kind),
      );
      const keeping = offered.map(({ answer, text }) => button(text, () => run([...answers, answer])));
      box.show(
        [
          el("p", {}, "The build would lose this work:"),
          list(
            conflicts.map(({ file, message }) => `${file}: ${message}`),
            "problems",
          ),
        ],
        [button("Cancel", box.close), ...keeping, button("Overwrite", () => run([...answers, "force"]), "danger")],
        "Nothing was built",
      );
    } catch (error) {
      box.show([el("pre", { class: "notice bad", role: "alert" }, messageOf(error))], [button("Close", box.close)]);
    }
  }
  run([]);
}
