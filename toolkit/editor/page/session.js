// One preset that is open: its draft, what the server has made of that, and all that can be done to it.

import { build } from "./building.js";
import { messageOf, toast } from "./dom.js";
import { Draft, valuesOf } from "./draft.js";
import { Feed } from "./feed.js";
import { askAboutDisk, saveAs } from "./saving.js";
import { job, upload } from "./server.js";

const SETTING = "the setting"; // the key of a fault in the dropped screenshot or mesh

export class Session {
  /** @type {{text: string, style: string} | undefined} What the last action had to say. */
  remark;
  /** @type {Heard["progress"]} */
  sending;
  isComparing = false;
  #isSaving = false;

  /** @param {Backend} backend @param {string} name @param {() => void} changed @param {AbortSignal} signal */
  constructor(backend, name, changed, signal) {
    this.backend = backend;
    this.name = name;
    this.changed = changed;
    const draft = new Draft(backend, name);
    this.draft = draft;
    const heard = () => this.#heard();
    this.now = new Feed(
      backend,
      () => ({ preset: name, changes: draft.changes, setting: draft.setting }),
      heard,
      signal,
    );
    this.saved = new Feed(backend, () => ({ preset: name, setting: draft.setting }), heard, signal);
    backend.watch(name, () => this.reload(), signal);
    addEventListener("storage", () => this.act(() => draft.load()), { signal }); // another tab has it open too
  }

  get isBusy() {
    return this.now.isBusy || this.saved.isBusy || Boolean(this.sending);
  }

  #heard() {
    const { look, fault } = this.now;
    if (look && !this.draft.isUnsaved) this.draft.stamp = look.stamp;
    if (fault?.key === SETTING && this.draft.setting) this.drawOn(""); // it went with an earlier run
    this.changed();
  }

  /** @param {Feed} feed @returns {Subject | undefined} */
  subjectOf(feed) {
    const { look, staged, stage } = feed;
    if (!(look && staged && stage)) return undefined;
    return {
      look: staged,
      stage,
      values: { ...staged.saved, ...valuesOf(look, feed === this.now ? this.draft.changes : {}), ...stage.baked },
    };
  }

  reload() {
    this.now.restart();
    if (this.isComparing) this.saved.restart();
    this.changed();
  }

  toggleCompare() {
    this.isComparing = !this.isComparing;
    if (this.isComparing) this.saved.restart();
    this.changed();
  }

  /** Does something to the draft, and asks the server only if there is then something to make. @param {() => unknown} deed */
  act(deed) {
    deed();
    const live = new Set(this.now.look?.controls.filter((one) => !one.remakes).map((one) => one.key));
    const [wanted, asked] = [this.draft, this.now.asked].map(({ changes = {}, setting }) =>
      JSON.stringify([Object.entries(changes).filter(([key]) => !live.has(key)), setting]),
    );
    if (this.backend.live && (this.now.fault || wanted !== asked)) this.now.request();
    this.changed();
  }

  /** @param {Changes} changes */
  change(changes, done = true) {
    this.act(() => this.now.look && this.draft.change(this.now.look, changes, done));
  }

  discard() {
    this.act(() => this.draft.replace({}));
  }

  /** Forgets a change that cannot be made. A dropped file takes the others along, and all that describes them. @param {string} key */
  takeOut(key) {
    const entries = Object.entries(this.draft.changes);
    const dropped = entries.filter(([, value]) => String(value).includes("dropped:")).map(([one]) => one);
    const tables = dropped.includes(key) ? dropped.map((one) => one.replace(/\w+$/, "")) : [];
    const kept = entries.filter(([one]) => one !== key && !tables.some((table) => one.startsWith(table)));
    this.act(() => this.draft.replace(Object.fromEntries(kept)));
  }

  /** @param {string} setting */
  drawOn(setting) {
    this.draft.setting = setting;
    this.draft.store();
    this.reload();
  }

  bakeOnSetting() {
    if (this.now.look) this.draft.change(this.now.look, { "bake.mesh": this.draft.setting });
    this.drawOn("");
  }

  /** @param {Session["remark"]} remark */
  say(remark) {
    this.remark = remark;
    this.changed();
  }

  /** @template Result @param {() => Promise<Result>} deed */
  async #attempt(deed) {
    this.say(undefined);
    try {
      return await deed();
    } catch (error) {
      this.remark = { text: messageOf(error), style: "bad" };
    } finally {
      this.sending = undefined;
      this.changed();
    }
  }

  /** @param {[string, File][]} files */
  #send(files) {
    return upload(files, (share) => {
      this.sending = { label: "Reading your files", share };
      this.changed();
    });
  }

  /** Files that were chosen for one control. Gives the name of each. @param {File[]} files */
  async upload(files) {
    const drop = await this.#attempt(() => this.#send(files.map((file) => [file.name, file])));
    return drop ? files.map((file) => `dropped:${drop}/${file.name}`) : [];
  }

  /** Files that the server is to make sense of. @param {Promise<[string, File][]> | [string, File][]} files */
  take(files) {
    return this.#attempt(async () => {
      const ask = { preset: this.name, changes: this.draft.changes, name: await this.#send(await files) };
      const { setting, changes, notes } = /** @type {Sorted} */ (await job("sort", ask));
      if (setting) this.drawOn(setting);
      if (changes) this.change(changes);
      if (notes) this.say({ text: notes.join("\n"), style: "" });
    });
  }

  /** Gives the name that it is saved under, if it is. */
  async save(isNew = false) {
    const { look } = this.now;
    if (!look || this.#isSaving) return undefined;
    if (!(isNew || this.draft.isUnsaved)) return this.name;
    this.#isSaving = true;
    const name = await this.#attempt(() =>
      isNew || !look.file ? this.#saveNew(look) : this.#saveOver(look, this.draft.stamp),
    );
    this.#isSaving = false;
    return name;
  }

  async build() {
    const name = await this.save();
    if (name) build(name);
  }

  /** @param {Look} look @param {string} stamp @returns {Promise<string>} */
  async #saveOver(look, stamp) {
    const { changes } = this.draft;
    const result = /** @type {{saved: boolean, stamp: string, unset: string[]}} */ (
      await job("save", { preset: this.name, changes, stamp })
    );
    if (!result.saved) {
      const answer = await askAboutDisk(look.file);
      if (answer === "theirs") this.discard();
      return answer === "mine" ? this.#saveOver(this.now.look ?? look, result.stamp) : "";
    }
    this.draft.rebase(look.saved, changes, result.stamp, result.unset);
    this.now.look = { ...look, saved: valuesOf(look, changes), stamp: result.stamp }; // until the server says so too
    this.reload();
    toast(`Saved ${look.file}`);
    return this.name;
  }

  /** @param {Look} look */
  async #saveNew(look) {
    const made = await saveAs(this.name, look, this.draft.changes);
    if (!made) return "";
    for (const draft of [this.draft, new Draft(this.backend, made)]) {
      Object.assign(draft, { changes: {}, past: [], future: [], setting: this.draft.setting }).store();
    }
    toast(`Saved ${made}`);
    history.pushState(null, "", `#${encodeURIComponent(made)}`);
    dispatchEvent(new Event("hashchange")); // which a preset that takes a built-in one's name would not cause
    return made;
  }
}
