// A texture side by side with itself, so that any seam shows.

/** @param {HTMLCanvasElement} canvas @param {PackedTexture} texture @param {Stage} stage @param {number} side of one tile */
export function drawTiled(canvas, texture, stage, side, count = texture.repeat ? 3 : 1) {
  const key = `${texture.data} ${side}`;
  if (canvas.dataset.shows === key) return;
  canvas.dataset.shows = key;
  // A mip is made without reading past its border, so it neither makes a seam nor hides one.
  const level = Math.max(
    texture.sizes.findLastIndex((size) => Math.max(...size) >= side),
    0,
  );
  const start = texture.sizes.slice(0, level).reduce((sum, [width, height]) => sum + 4 * width * height, 0);
  const [width, height] = texture.sizes[level];
  const pixels = new Uint8ClampedArray(
    stage.bytes.get(texture.data)?.subarray(start, start + 4 * width * height) ?? [],
  );
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = 255; // alpha usually holds data
  Object.assign(canvas, { width: count * width, height: count * height });
  const [pen, tile] = [canvas.getContext("2d"), new ImageData(pixels, width)];
  for (let at = 0; at < count * count; at++)
    pen?.putImageData(tile, (at % count) * width, Math.floor(at / count) * height);
}

/** @param {string} name */
export const titleOf = (name) => (name[0].toUpperCase() + name.slice(1)).replaceAll("_", " ").replace("Orm ", "ORM ");
