// The editor of one preset. It joins the draft, the server's feed, the view and the panel.

import { build } from "./building.js";
import { button, el, fill, icon, iconButton, messageOf, pickFiles, themeButton, toast } from "./dom.js";
import { Draft, valuesOf } from "./draft.js";
import { onFiles } from "./drops.js";
import { Feed } from "./feed.js";
import { makeNotices } from "./notices.js";
import { makePanel } from "./panel.js";
import { askAboutDisk, copyPreset, saveAs } from "./saving.js";
import { job, upload } from "./server.js";
import { makeViewer } from "./viewer.js";

const DROPPABLE = { canvas: "a screenshot", surface: "a mesh or a texture set", overlay: "a level's mesh" };

/** @param {Backend} backend @param {string} name @param {AbortSignal} signal */
export function showEditor(backend, name, signal) {
  const draft = new Draft(backend, name);
  const feed = new Feed(
    backend,
    () => ({ preset: name, changes: draft.changes, setting: draft.setting }),
    update,
    signal,
  );
  const before = new Feed(backend, () => ({ preset: name, setting: draft.setting }), update, signal);
  let [asked, drawFault] = ["", ""];
  /** @type {import("./notices.js").Notice | undefined} */
  let remark;
  /** @type {Heard["progress"]} */
  let sending;
  /** @type {unknown[]} */
  let drawn = [];

  /** @param {Feed} source @param {Changes} changes @returns {Subject | undefined} */
  const subjectOf = ({ look, staged, stage }, changes) =>
    look && staged && stage && { look: staged, stage, values: { ...staged.saved, ...valuesOf(look, changes) } };
  const viewer = makeViewer(
    () => ({
      after: subjectOf(feed, draft.changes),
      before: subjectOf(before, {}),
      hasScreenshot: Boolean(draft.setting),
    }),
    () => viewer.isComparing() && before.restart(),
    (message) => {
      drawFault = message;
      update();
    },
    signal,
  );
  const showNotices = makeNotices(viewer.notices);
  const panel = makePanel(
    (key, value, done) => act(() => feed.look && draft.change(feed.look, { [key]: value }, done)),
    async (files) => {
      const drop = await attempt(() => send(files.map((file) => [file.name, file])));
      return drop ? files.map((file) => `dropped:${drop}/${file.name}`) : [];
    },
    viewer.toggleMap,
  );

  /** Does something to the draft, and asks the server only if that calls for something to be made. @param {() => unknown} deed */
  function act(deed) {
    deed();
    if (backend.live && (feed.fault || remade() !== asked)) feed.request();
    asked = remade();
    update();
  }

  function remade() {
    const isLive = (/** @type {string} */ key) => feed.look?.controls.some((one) => one.key === key && !one.remakes);
    return JSON.stringify([Object.entries(draft.changes).filter(([key]) => !isLive(key)), draft.setting]);
  }

  function reload() {
    feed.restart();
    if (viewer.isComparing()) before.restart();
  }

  /** @param {string} text @param {string} style */
  function say(text, style) {
    remark = { text, style, actions: { Dismiss: () => say("", "") } };
    if (!text) remark = undefined;
    update();
  }

  /** @template Result @param {() => Promise<Result>} deed */
  async function attempt(deed) {
    say("", "");
    try {
      return await deed();
    } catch (error) {
      remark = { text: messageOf(error), style: "bad", actions: { Dismiss: () => say("", "") } };
    } finally {
      sending = undefined;
      update();
    }
  }

  /** @param {[string, File][]} files */
  function send(files) {
    return upload(files, (share) => {
      sending = { label: "Reading your files", share };
      update();
    });
  }

  /** @param {Promise<[string, File][]>} files */
  function take(files) {
    attempt(async () => {
      const ask = { preset: name, changes: draft.changes, name: await send(await files) };
      const { setting, changes, notes } = /** @type {{setting?: string, changes?: Changes, notes?: string[]}} */ (
        await job("sort", ask)
      );
      if (setting) drawOn(setting);
      if (changes) act(() => feed.look && draft.change(feed.look, changes));
      if (notes) say(notes.join("\n"), "");
    });
  }

  /** @param {string} setting */
  function drawOn(setting) {
    draft.setting = setting;
    draft.store();
    asked = remade();
    reload();
    update();
  }

  /** @returns {Promise<string>} The name that it is saved under, or "" if it is not. */
  async function save(stamp = draft.stamp) {
    const [look, changes] = [feed.look, draft.changes];
    if (!look) return "";
    if (!draft.isUnsaved) return name;
    if (!look.file) return saveNew();
    const result = /** @type {{saved: boolean, stamp: string}} */ (await job("save", { preset: name, changes, stamp }));
    if (!result.saved) {
      const answer = await askAboutDisk(look.file);
      if (answer === "theirs") discard();
      return answer === "mine" ? save(result.stamp) : "";
    }
    draft.rebase(look.saved, changes, result.stamp);
    feed.look = { ...look, saved: valuesOf(look, changes), stamp: result.stamp }; // until the server says so too
    reload();
    toast(`Saved ${look.file}`);
    return name;
  }

  async function saveNew() {
    const made = feed.look && (await saveAs(name, feed.look, draft.changes));
    if (!made) return "";
    Object.assign(new Draft(backend, made), { changes: {}, past: [], future: [], setting: draft.setting }).store();
    Object.assign(draft, { changes: {}, past: [], future: [] }).store();
    toast(`Saved ${made}`);
    history.pushState(null, "", `#${encodeURIComponent(made)}`);
    dispatchEvent(new Event("hashchange")); // which a preset that takes a built-in one's name would not cause
    return made;
  }

  const discard = () => act(() => draft.replace({}));
  const undo = iconButton("undo", "Undo", () => act(() => draft.undo()));
  const redo = iconButton("redo", "Redo", () => act(() => draft.redo()));
  const revert = button("Discard", discard, "quiet");
  const saveButton = button("Save", () => attempt(save));
  const saveAsButton = button("Save as…", () => attempt(saveNew));
  const buildButton = button("Build", () => attempt(() => save().then((saved) => saved && build(saved))), "primary");
  const copy = button(
    "Copy preset",
    () => feed.look && copyPreset(feed.look, valuesOf(feed.look, draft.changes)),
    "primary",
  );
  const [title, about, state] = [
    el("h1", {}, name),
    el("span", { class: "about" }),
    el("span", { class: "tag unsaved" }, "Unsaved"),
  ];
  const back = el("a", { class: "icon", href: "#", title: "Gallery", "aria-label": "Gallery" }, icon("back"));
  const actions = backend.live ? [saveAsButton, saveButton, buildButton] : [copy];
  const header = el(
    "header",
    {},
    back,
    el("div", { class: "name" }, title, about, state),
    revert,
    undo,
    redo,
    themeButton(),
    ...actions,
  );

  const choose = () => pickFiles((files) => take(Promise.resolve(files.map((file) => [file.name, file]))));
  const [tryOn, chip] = [el("button", { type: "button", onclick: choose }, icon("upload"), "Try your own"), el("span")];
  const bake = button("Bake on it", () => {
    if (feed.look) draft.change(feed.look, { "bake.mesh": draft.setting });
    drawOn("");
  });
  const dropped = el(
    "span",
    { class: "chip" },
    chip,
    iconButton("close", "Go back to the usual scene", () => drawOn("")),
  );
  if (backend.live) fill(viewer.extras, dropped, bake, tryOn);
  const element = el("div", { class: "editor" }, header, el("main", {}, viewer.element, panel.element));

  function update() {
    const { look, fault } = feed;
    if (look && !draft.isUnsaved) draft.stamp = look.stamp;
    if (look) {
      panel.show(look, valuesOf(look, draft.changes), feed.stage);
      title.textContent = look.title;
      about.textContent = `${look.effect} · ${look.file || (backend.live ? "built in" : backend.project.name)}`;
      tryOn.title = element.dataset.invites = `Drop ${DROPPABLE[look.domain]}`;
    }
    element.ariaBusy = String(feed.isBusy || before.isBusy || Boolean(sending));
    [undo.disabled, redo.disabled] = [!draft.past.length, !draft.future.length];
    state.hidden = revert.hidden = !draft.isUnsaved;
    saveButton.hidden = !look?.file;
    saveButton.disabled = !draft.isUnsaved;
    buildButton.textContent = draft.isUnsaved ? "Save and build" : "Build";
    chip.textContent = draft.setting.split("/").at(-1) ?? "";
    dropped.hidden = !draft.setting;
    bake.hidden = !(draft.setting && look?.controls.some(({ key }) => key === "bake.mesh"));

    /** @type {Record<string, () => unknown>} */
    const mends = {};
    const { key } = fault ?? {};
    if (key)
      mends[`Take out ${key}`] = () =>
        act(() => draft.replace(Object.fromEntries(Object.entries(draft.changes).filter(([one]) => one !== key))));
    const isStale = look?.file && draft.isUnsaved && draft.stamp !== look.stamp;
    const made = feed.progress && { ...feed.progress, label: `Making the ${feed.progress.label}` };
    showNotices(
      [
        fault && { text: fault.message, style: "bad", actions: mends },
        drawFault && { text: drawFault, style: "bad" },
        isStale && {
          text: `${look.file} has changed on disk. You see the new file with your changes on top.`,
          style: "warn",
        },
        ...feed.warnings.map((text) => ({ text: messageOf(text), style: "warn" })),
        remark,
      ],
      sending ?? made ?? (feed.isBusy && !feed.stage ? { label: "Opening", share: 0 } : undefined),
    );
    const inputs = [look, feed.stage, before.stage, draft.changes];
    if (inputs.some((input, index) => input !== drawn[index])) viewer.redraw();
    drawn = inputs;
  }

  /** @param {KeyboardEvent} event */
  function shortcut(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const isTyping = target.matches("select, input:not([type=range], [type=checkbox], [type=color])");
    if (document.querySelector("dialog") || event.altKey) return;
    if (isCommand && key === "s" && backend.live) {
      target.dispatchEvent(new Event(isTyping ? "change" : "nothing")); // takes in what is half typed
      attempt(event.shiftKey ? saveNew : save);
    } else if (isCommand && (key === "z" || key === "y") && target !== panel.search) {
      (key === "y" || event.shiftKey ? redo : undo).click();
    } else if (isCommand || isTyping) return;
    else if (key === " " && !target.matches("button, summary, [type=checkbox], [type=color]")) viewer.togglePlay();
    else if (key === "b") viewer.toggleCompare();
    else if (key === "/") panel.search.focus();
    else return;
    event.preventDefault();
  }

  addEventListener("keydown", shortcut, { signal });
  addEventListener("storage", () => act(() => draft.load()), { signal }); // another tab has the same preset open
  if (backend.live) onFiles(element, take, signal);
  backend.watch(name, reload, signal);
  reload();
  update();
  return element;
}
