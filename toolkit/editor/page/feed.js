// Keeps a look and its stage up to date with what is asked for, one request at a time.

import { messageOf } from "./dom.js";

export class Feed {
  /** @type {Look | undefined} */
  look;
  /** @type {Stage | undefined} */
  stage;
  /** @type {Look | undefined} The one that the stage was made for. */
  staged;
  /** @type {Fault | undefined} */
  fault;
  /** @type {Heard["progress"]} */
  progress;
  /** @type {string[]} */
  warnings = [];
  isBusy = false;
  /** @type {Ask} */
  asked = {};

  #running = new AbortController();
  #hasShown = true;
  #isWanted = false;
  #backend;
  #ask;
  #changed;
  #leaving;

  /** @param {Backend} backend @param {() => Ask} ask @param {() => void} changed @param {AbortSignal} leaving */
  constructor(backend, ask, changed, leaving) {
    this.#backend = backend;
    this.#ask = ask;
    this.#changed = changed;
    this.#leaving = leaving;
    leaving.addEventListener("abort", () => this.#running.abort());
  }

  /** While a slider is dragged, each request is given the time to show something before the next is sent. */
  request() {
    this.#isWanted = true;
    if (this.#hasShown) this.restart();
  }

  async restart() {
    this.#running.abort();
    if (this.#leaving.aborted) return;
    this.#running = new AbortController();
    const [{ signal }, ask] = [this.#running, this.#ask()];
    [this.#hasShown, this.#isWanted, this.isBusy] = [false, false, true];
    this.asked = ask;
    /** @type {string[]} */
    const warnings = [];

    /** @param {Heard} event */
    const hear = async ({ look, stage, progress, warning }) => {
      if (stage) stage.bytes = await this.#fetch(stage);
      signal.throwIfAborted();
      if (warning && !warnings.includes(warning)) warnings.push(warning);
      if (look) this.look = { ...look, asked: ask.changes ?? {} };
      this.progress = progress ?? this.progress;
      if (stage) [this.stage, this.staged, this.fault, this.warnings] = [stage, this.look, undefined, warnings];
      this.#hasShown ||= Boolean(stage);
      this.#changed();
      if (stage && this.#isWanted) this.restart();
    };
    /** @type {Fault | undefined} */
    const fault = await this.#backend.look(ask, hear, signal).then(
      () => undefined,
      (error) => ({ message: messageOf(error), key: error.key }),
    );
    if (signal.aborted) return;
    [this.fault, this.progress, this.#hasShown, this.isBusy] = [fault, undefined, true, false];
    if (this.#isWanted) this.restart();
    this.#changed();
  }

  /** @param {Stage} stage */
  async #fetch(stage) {
    const names = [...new Set(JSON.stringify(stage).match(/(?<="data":")[\da-f]{24}/g))];
    const found = await Promise.all(names.map((name) => this.stage?.bytes.get(name) ?? this.#backend.blob(name)));
    return new Map(names.map((name, index) => [name, found[index]]));
  }
}
