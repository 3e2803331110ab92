// A preset's unsaved changes, with their history. The browser keeps them until they are saved or discarded.

const MOST_STEPS = 100;

/** @param {Backend} backend @param {string} name */
const keyOf = (backend, name) => `shaderkit draft ${backend.project.folder} ${name}`;

/** @param {Backend} backend @param {string} name */
export function hasUnsaved(backend, name) {
  return new Draft(backend, name).isUnsaved;
}

/** @param {unknown} one @param {unknown} other @returns {boolean} */
export function same(one, other) {
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((part, index) => same(part, other[index]));
  }
  if (typeof one !== "number" || typeof other !== "number") return one === other;
  return Math.abs(one - other) <= (Number.isInteger(one) && Number.isInteger(other) ? 0 : 1e-6 * Math.abs(one));
}

/** @param {Look} look @param {Changes} changes @returns {Values} */
export function valuesOf(look, changes) {
  const values = { ...look.saved };
  for (const [key, value] of Object.entries(changes)) values[key] = value ?? look.parent[key];
  for (const { key, default: otherwise } of look.controls) {
    const isImplied = Object.hasOwn(look.implied, key) && same(changes[key], look.asked[key]);
    values[key] = (isImplied ? look.implied[key] : values[key]) ?? otherwise;
  }
  return values;
}

export class Draft {
  /** @type {Changes} In the order in which they were made, since a later one may displace an earlier. */
  changes = {};
  /** @type {Changes[]} */
  past = [];
  /** @type {Changes[]} */
  future = [];
  /** Of the file's text when the changes began. */
  stamp = "";
  /** A dropped screenshot or mesh. It is no part of the preset. */
  setting = "";
  #key;
  #dragging = "";

  /** @param {Backend} backend @param {string} name */
  constructor(backend, name) {
    this.#key = keyOf(backend, name);
    this.load();
  }

  get isUnsaved() {
    return Object.keys(this.changes).length > 0;
  }

  load() {
    Object.assign(this, JSON.parse(localStorage.getItem(this.#key) ?? "{}"));
  }

  store() {
    localStorage.setItem(this.#key, JSON.stringify(this));
  }

  /** @param {Look} look @param {Changes} more @param {boolean} done */
  change(look, more, done = true) {
    if (!this.isUnsaved) this.stamp = look.stamp;
    const changes = { ...this.changes };
    const sources = look.controls.filter((one) => one.source).map((one) => one.key);
    for (const [key, value] of Object.entries(more)) {
      delete changes[key];
      // To name the saved source again is a change, if another has displaced it.
      const hasRival = sources.includes(key) && sources.some((other) => other in changes);
      if (hasRival || !same(value ?? look.parent[key], look.saved[key])) changes[key] = value;
    }
    this.replace(changes, Object.keys(more).join(), done);
  }

  /** One step to undo, unless it goes on with the same drag. @param {Changes} changes */
  replace(changes, drag = "", done = true) {
    if (JSON.stringify(changes) !== JSON.stringify(this.changes)) {
      if (!drag || drag !== this.#dragging) this.past = [...this.past, this.changes].slice(-MOST_STEPS);
      [this.changes, this.future, this.#dragging] = [changes, [], drag];
    }
    if (done) this.#dragging = "";
    this.store();
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  /** @param {Changes[]} from @param {Changes[]} to */
  #step(from, to) {
    if (!from.length) return;
    to.push(this.changes);
    [this.changes, this.#dragging] = [from.pop() ?? {}, ""];
    this.store();
  }

  /**
   * Measures the history from the new file, so that undo still goes back past the save.
   * @param {Values} before @param {Changes} saved @param {string} stamp @param {string[]} unset What saving took out.
   */
  rebase(before, saved, stamp, unset) {
    /** @param {string[]} keys */
    const old = (keys) => Object.fromEntries(keys.map((key) => [key, before[key] ?? null]));
    /** @param {Changes} step */
    const rebased = (step) => {
      // What a texture's or a bake's change displaced comes back first, for the step's own changes to displace again.
      const isDisplaced = Object.keys(saved).every((key) => !key.includes(".") || same(step[key], saved[key]));
      const entries = Object.entries({ ...old(isDisplaced ? [] : unset), ...old(Object.keys(saved)), ...step });
      return Object.fromEntries(
        entries.filter(([key, value]) => !same(value, saved[key]) || (!isDisplaced && key.includes("."))),
      );
    };
    [this.past, this.future] = [this.past.map(rebased), this.future.map(rebased)];
    [this.changes, this.stamp] = [rebased(this.changes), stamp];
    this.store();
  }
}
