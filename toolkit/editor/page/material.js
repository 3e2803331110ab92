// A preset's values and maps, as its shader takes them.

/** @param {number} part */
const linear = (part) => (part < 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);

/** @param {string} kind @param {number | boolean | number[]} value */
function literal(kind, value) {
  const numbers = [value].flat().map((part) => Number(part).toExponential());
  if (Array.isArray(value)) return `vec${value.length}(${numbers})`;
  return kind === "float" ? `(${numbers})` : `(${value})`;
}

/**
 * `header` defines the constants.
 * @param {import("./gl.js").Gpu} gpu
 * @param {Subject} subject
 */
export function materialOf(gpu, { look, stage, values }) {
  /** @type {Uniforms} */
  const uniforms = {};
  let header = "";
  for (const row of look.uniforms) {
    const given = values[row.key];
    let value =
      typeof given === "string" ? row.choices.indexOf(given) : /** @type {number | boolean | number[]} */ (given);
    if (row.linear && Array.isArray(value)) value = value.map((part, index) => (index < 3 ? linear(part) : part));
    if (row.constant) header += `#define CONSTANT_${row.name} ${literal(row.kind, value)}\n`;
    else uniforms[row.name] = value;
  }
  gpu.compile(look.programs.effect, header); // so that a refusal leaves the last picture as it is
  for (const [name, packed] of Object.entries(stage.textures)) uniforms[name] = gpu.texture(packed, stage);
  return { header, uniforms: { ...uniforms, ...stage.uniforms } };
}
