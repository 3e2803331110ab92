// Shows the gallery, or the editor of the preset that the address names after its #.

import { el, fill, messageOf } from "./dom.js";
import { showEditor } from "./editor.js";
import { showGallery } from "./gallery.js";
import { connect } from "./server.js";
import { openSite } from "./site.js";

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
const site = document.getElementById("site")?.textContent;
let leaving = new AbortController();

/** @param {Backend} backend */
function route(backend) {
  leaving.abort();
  leaving = new AbortController();
  for (const open of document.querySelectorAll("dialog")) open.close();
  const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
  document.title = `${name || backend.project.name} · shaderkit`;
  fill(screen, name ? showEditor(backend, name, leaving.signal) : showGallery(backend, leaving.signal));
}

// Or the browser would leave the page to show a file that missed its mark.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

try {
  const theme = localStorage.getItem("shaderkit theme");
  if (theme) document.documentElement.dataset.theme = theme;
  const backend = site ? openSite(JSON.parse(site)) : await connect();
  addEventListener("hashchange", () => route(backend));
  route(backend);
} catch (error) {
  fill(screen, el("p", { class: "notice bad", role: "alert" }, messageOf(error)));
}
