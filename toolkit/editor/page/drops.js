// Files and folders that are dragged onto the page.

const MOST_FILES = 1000;

/** @param {FileSystemEntry} entry @param {[string, File][]} found Each file is added, by its path. */
async function gather(entry, found) {
  if (entry.name.startsWith(".")) return;
  if (found.length >= MOST_FILES)
    throw new Error(`That is more than ${MOST_FILES} files. Drop one mesh, or the folder of one set.`);
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return;
    for (const inner of batch) await gather(inner, found);
  }
}

/** @param {DataTransfer} transfer */
async function filesOf(transfer) {
  // Both are gone once the event has been handled.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {[string, File][]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return found;
}

/**
 * A screenshot may be pasted too.
 * @param {HTMLElement} area @param {(files: Promise<[string, File][]>) => void} dropped @param {AbortSignal} signal
 */
export function onFiles(area, dropped, signal) {
  area.addEventListener("dragover", (event) =>
    area.classList.toggle("receiving", event.dataTransfer?.types.includes("Files")),
  );
  area.addEventListener("dragleave", () => area.classList.remove("receiving"));
  area.addEventListener("drop", (event) => {
    area.classList.remove("receiving");
    if (event.dataTransfer?.types.includes("Files")) dropped(filesOf(event.dataTransfer));
  });
  document.addEventListener(
    "paste",
    (event) => event.clipboardData?.files.length && dropped(filesOf(event.clipboardData)),
    { signal },
  );
}
