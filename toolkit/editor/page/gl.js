// A WebGL2 context, and the programs, textures and meshes that it keeps between frames.

const GL = globalThis.WebGL2RenderingContext;
const MOST_PROGRAMS = 16;

/** @typedef {{program: WebGLProgram, slots: [WebGLActiveInfo, WebGLUniformLocation | null][]}} Program */

/** A compiler's first error, at its line in the effect's own file. @param {string} log @param {string} text */
function located(log, text) {
  const [, number, cause] = log.match(/ERROR: \d+:(\d+): (.*)/) ?? [];
  const [, code, place] = text.split("\n")[Number(number) - 1]?.match(/(.*)\/\/@(.+:\d+)$/) ?? [];
  return place ? `${place}: WebGL refuses this: ${cause}\n    ${code.trim()}` : `WebGL refuses the shader: ${log}`;
}

export class Gpu {
  /** @type {Map<string, Program | Error>} */
  #programs = new Map();
  /** @type {Map<string, {thing: WebGLTexture | WebGLVertexArrayObject, free: () => void, isUsed: boolean}>} */
  #kept = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    // Without a GPU it doubles the time of a frame, and with Mesa it can hang the browser.
    const renderer = gl.getParameter(
      gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? GL.RENDERER,
    );
    const isSoftware = /llvmpipe|swiftshader|basic render/i.test(renderer);
    this.anisotropy = !isSoftware && gl.getExtension("EXT_texture_filter_anisotropic")?.TEXTURE_MAX_ANISOTROPY_EXT;
  }

  /** Frees what the frame has not used. */
  sweep() {
    for (const [key, entry] of this.#kept) {
      if (!entry.isUsed) {
        entry.free();
        this.#kept.delete(key);
      }
      entry.isUsed = false;
    }
  }

  /** @param {string} key @param {() => [WebGLTexture | WebGLVertexArrayObject, () => void]} make */
  #keep(key, make) {
    const old = this.#kept.get(key);
    const [thing, free] = old ? [old.thing, old.free] : make();
    this.#kept.set(key, { thing, free, isUsed: true });
    return thing;
  }

  /** @param {Stages} stages @param {string} header */
  compile(stages, header) {
    const key = header + stages.vertex + stages.fragment;
    const found = this.#programs.get(key) ?? this.#link(stages, header);
    this.#programs.delete(key);
    this.#programs.set(key, found);
    for (const [old, program] of [...this.#programs].slice(0, -MOST_PROGRAMS)) {
      if (!(program instanceof Error)) this.gl.deleteProgram(program.program);
      this.#programs.delete(old);
    }
    if (found instanceof Error) throw found;
    return found;
  }

  /** @param {Stages} stages @param {string} header @param {Uniforms} uniforms */
  use(stages, header, uniforms) {
    const found = this.compile(stages, header);
    this.gl.useProgram(found.program);
    let unit = 0;
    for (const [{ name, type }, slot] of found.slots) {
      const value = uniforms[name];
      if (type === GL.SAMPLER_2D || type === GL.SAMPLER_2D_SHADOW) {
        this.gl.activeTexture(GL.TEXTURE0 + unit);
        this.gl.bindTexture(GL.TEXTURE_2D, value ?? null);
        this.gl.uniform1i(slot, unit++);
      } else if (value !== undefined) {
        this.#set(slot, type, Array.isArray(value) ? value : [Number(value)]);
      }
    }
  }

  /** @param {WebGLUniformLocation | null} slot @param {number} type @param {number[]} parts */
  #set(slot, type, parts) {
    const { gl } = this;
    if (type === GL.FLOAT_MAT4) gl.uniformMatrix4fv(slot, false, parts);
    else if (type === GL.FLOAT_MAT3) gl.uniformMatrix3fv(slot, false, parts);
    else if (type === GL.INT || type === GL.BOOL) gl.uniform1iv(slot, parts);
    else [gl.uniform1fv, gl.uniform2fv, gl.uniform3fv, gl.uniform4fv][parts.length - 1].call(gl, slot, parts);
  }

  /** @param {Stages} stages @param {string} header @returns {Program | Error} */
  #link(stages, header) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = [stages.vertex, stages.fragment].map((body, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(index ? GL.FRAGMENT_SHADER : GL.VERTEX_SHADER));
      const text = `#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n${header}${body}`;
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader); // which waits for its program
      return { shader, text };
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, GL.LINK_STATUS)) {
      const { shader, text } = shaders.find((one) => !gl.getShaderParameter(one.shader, GL.COMPILE_STATUS)) ?? {};
      const log = (shader ? gl.getShaderInfoLog(shader) : gl.getProgramInfoLog(program)) ?? "";
      gl.deleteProgram(program);
      return new Error(located(log, text ?? ""));
    }
    const slots = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, index) => {
      const info = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      return /** @type {Program["slots"][0]} */ ([info, gl.getUniformLocation(program, info.name)]);
    });
    return { program, slots };
  }

  /**
   * @param {string} key
   * @param {{format: number, size: number[], levels?: number, nearest?: boolean, repeat?: boolean}} kind
   * @param {() => void} [fill] Runs once, with the new texture bound.
   * @returns {WebGLTexture}
   */
  #texture(key, { format, size, levels = 1, nearest = false, repeat = false }, fill) {
    const { gl } = this;
    return this.#keep(key, () => {
      const most = gl.getParameter(GL.MAX_TEXTURE_SIZE);
      if (Math.max(...size) > most) throw new Error(`This browser takes textures of up to ${most} pixels a side.`);
      const texture = gl.createTexture();
      gl.bindTexture(GL.TEXTURE_2D, texture);
      gl.texStorage2D(GL.TEXTURE_2D, levels, format, size[0], size[1]);
      gl.texParameteri(GL.TEXTURE_2D, GL.TEXTURE_MAG_FILTER, nearest ? GL.NEAREST : GL.LINEAR);
      gl.texParameteri(
        GL.TEXTURE_2D,
        GL.TEXTURE_MIN_FILTER,
        nearest ? GL.NEAREST_MIPMAP_LINEAR : GL.LINEAR_MIPMAP_LINEAR,
      );
      for (const side of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T]) {
        gl.texParameteri(GL.TEXTURE_2D, side, repeat ? GL.REPEAT : GL.CLAMP_TO_EDGE);
      }
      if (levels > 1 && !nearest && this.anisotropy) gl.texParameterf(GL.TEXTURE_2D, this.anisotropy, 4); // as Godot
      if (levels === 1) gl.texParameteri(GL.TEXTURE_2D, GL.TEXTURE_MIN_FILTER, nearest ? GL.NEAREST : GL.LINEAR);
      fill?.();
      return [texture, () => gl.deleteTexture(texture)];
    });
  }

  /** @param {PackedTexture} packed @param {Stage} stage */
  texture(packed, stage) {
    const kind = { ...packed, format: packed.srgb ? GL.SRGB8_ALPHA8 : GL.RGBA8, size: packed.sizes[0] };
    return this.#texture(JSON.stringify(packed), { ...kind, levels: packed.sizes.length }, () => {
      const bytes = /** @type {Uint8Array} */ (stage.bytes.get(packed.data));
      let start = 0;
      for (const [level, [width, height]] of packed.sizes.entries()) {
        this.gl.texSubImage2D(GL.TEXTURE_2D, level, 0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, bytes, start);
        start += 4 * width * height;
      }
    });
  }

  /** One row of RGBA numbers, as a script hands to a shader. @param {string} name @param {Float32Array} numbers */
  row(name, numbers, nearest = true) {
    const width = numbers.length / 4;
    const texture = this.#texture(`${name} ${width}`, {
      format: nearest ? GL.RGBA32F : GL.RGBA16F,
      size: [width, 1],
      nearest,
    });
    this.gl.bindTexture(GL.TEXTURE_2D, texture);
    this.gl.texSubImage2D(GL.TEXTURE_2D, 0, 0, 0, width, 1, GL.RGBA, GL.FLOAT, numbers);
    return texture;
  }

  /** The depths that `draw` leaves. @param {string} name @param {number} side @param {() => void} draw */
  depths(name, side, draw) {
    const { gl } = this;
    const texture = this.#texture(name, { format: GL.DEPTH_COMPONENT24, size: [side, side] }, () =>
      gl.texParameteri(GL.TEXTURE_2D, GL.TEXTURE_COMPARE_MODE, GL.COMPARE_REF_TO_TEXTURE),
    );
    const target = gl.createFramebuffer();
    gl.bindFramebuffer(GL.FRAMEBUFFER, target);
    gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.TEXTURE_2D, texture, 0);
    gl.viewport(0, 0, side, side);
    gl.clear(GL.DEPTH_BUFFER_BIT);
    try {
      draw();
    } finally {
      gl.deleteFramebuffer(target);
    }
    return texture;
  }

  /** @param {PackedMesh} mesh @param {Stage} stage */
  bindMesh(mesh, stage) {
    const { gl } = this;
    const vertices = this.#keep(mesh.data, () => {
      const [array, bytes] = [gl.createVertexArray(), /** @type {Uint8Array} */ (stage.bytes.get(mesh.data))];
      gl.bindVertexArray(array);
      const buffers = [GL.ELEMENT_ARRAY_BUFFER, GL.ARRAY_BUFFER].map((target, index) => {
        const buffer = gl.createBuffer();
        gl.bindBuffer(target, buffer);
        gl.bufferData(target, index ? bytes : bytes.subarray(0, 4 * mesh.indices), GL.STATIC_DRAW);
        return buffer;
      });
      for (const [place, { size, offset }] of Object.entries(mesh.streams)) {
        gl.enableVertexAttribArray(Number(place));
        gl.vertexAttribPointer(Number(place), size, GL.FLOAT, false, 0, offset);
      }
      const free = () => {
        gl.deleteVertexArray(array);
        for (const buffer of buffers) gl.deleteBuffer(buffer);
      };
      return [array, free];
    });
    gl.bindVertexArray(vertices);
    gl.vertexAttrib4f(2, 1, 0, 0, 1); // for a mesh with no tangents,
    gl.vertexAttrib4f(5, 1, 1, 1, 1); // and one with no colours
  }

  /** A rectangle whose vertex stage places its own corners. */
  quad() {
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(GL.TRIANGLE_STRIP, 0, 4);
  }
}
