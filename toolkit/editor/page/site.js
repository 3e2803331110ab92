// The backend of an exported gallery, which works from a disk as well as from a server.

import { el } from "./dom.js";

/** @param {string} name */
async function blob(name) {
  const script = /** @type {HTMLScriptElement & {packed: string}} */ (el("script", { src: `data/${name}.js` }));
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error("A file of this gallery is missing. Copy its whole folder."));
    document.head.append(script);
  }).finally(() => script.remove());
  const packed = await fetch(`data:;base64,${script.packed}`);
  const plain = packed.body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(plain).arrayBuffer());
}

/** @param {{name: string, cards: Card[]}} site @returns {Backend} */
export function openSite({ name, cards }) {
  return {
    live: false,
    project: { name, folder: `site ${name}` },
    cards: async () => cards,
    picture: async (card) => card.picture ?? "",
    blob,
    watch() {},
    async look(ask, hear) {
      const data = cards.find((card) => card.name === ask.preset)?.data;
      if (!data) throw new Error(`There is no preset '${ask.preset}' in this gallery.`);
      const { look, stage } = JSON.parse(new TextDecoder().decode(await blob(data)));
      await hear({ look });
      await hear({ stage });
    },
  };
}
