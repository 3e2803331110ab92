// The backend of `shaderkit edit`. Every address is relative, and so has the token in it.

/** @param {boolean} isStopped */
function showStopped(isStopped) {
  document.getElementById("stopped")?.toggleAttribute("hidden", !isStopped);
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options = {}) {
  const response = await fetch(path, options).catch((error) => {
    if (options.signal?.aborted) throw error;
  });
  if (!response || response.status === 403) throw new Error("The server has stopped."); // or is a new one
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Runs a job, and gives its result.
 * @param {string} name
 * @param {Ask} ask
 * @param {(event: Heard) => unknown} [hear]
 * @param {AbortSignal} [signal]
 */
export async function job(name, ask = {}, hear, signal) {
  const response = await request(`jobs/${name}`, { method: "POST", body: JSON.stringify(ask), signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, result] = ["", /** @type {unknown} */ (undefined)];
  for (;;) {
    const text = (await reader?.read().catch(() => undefined))?.value;
    signal?.throwIfAborted();
    if (text === undefined) throw new Error("The server has stopped.");
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw Object.assign(new Error(event.error.message), { key: event.error.key });
      if (event.done) return result;
      result = event.result ?? result;
      await hear?.(event);
    }
  }
}

/**
 * Sends files, by their paths, as one drop. Gives its name.
 * @param {[string, File][]} files
 * @param {(share: number) => void} progress
 */
export async function upload(files, progress) {
  const drop = crypto.randomUUID().replaceAll("-", "");
  for (const [index, [path, file]] of files.entries()) {
    progress(index / files.length);
    await request(`drops/${drop}/${path.split("/").map(encodeURIComponent).join("/")}`, { method: "PUT", body: file });
  }
  return drop;
}

/** @returns {Promise<Backend>} */
export async function connect() {
  const project = /** @type {Backend["project"]} */ (await job("project"));
  return {
    live: true,
    project,
    cards: async () => /** @type {Card[]} */ (await job("presets")),
    look: (ask, hear, signal) => job("look", ask, hear, signal),
    blob: async (name) => new Uint8Array(await (await request(`blobs/${name}`)).arrayBuffer()),

    // A picture takes a second to draw, so the browser keeps it for the next run.
    async picture(card, signal) {
      const [kept, stamp] = [await caches.open("pictures"), card.stamp ?? ""];
      const key = `/${encodeURIComponent(`${card.builtIn ? "" : project.folder}/${card.name}`)}`;
      const old = await kept.match(key);
      if (old?.headers.get("etag") === stamp) return URL.createObjectURL(await old.blob());
      const picture = await (await request(`picture?preset=${encodeURIComponent(card.name)}`, { signal })).blob();
      await kept.put(key, new Response(picture, { headers: { etag: stamp } }));
      return URL.createObjectURL(picture);
    },

    // A browser opens only six connections to a server, so a hidden tab gives its own up.
    watch(preset, changed, signal) {
      /** @type {EventSource | undefined} */
      let source;
      let mayHaveMissed = false;
      const follow = () => {
        source?.close();
        mayHaveMissed ||= document.hidden;
        if (document.hidden || signal.aborted) return;
        source = new EventSource(`changes?preset=${encodeURIComponent(preset)}`);
        source.onmessage = (event) => {
          showStopped(false);
          if (event.data === "changed" || mayHaveMissed) changed();
          mayHaveMissed = false;
        };
        source.onerror = () => {
          mayHaveMissed = true;
          request("icon.svg").catch(() => showStopped(true)); // leaving the page breaks the connection too
        };
      };
      document.addEventListener("visibilitychange", follow, { signal });
      signal.addEventListener("abort", follow);
      follow();
    },
  };
}
