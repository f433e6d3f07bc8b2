// OpenGL ES 3.0, as far as the GL backend uses it, on a host's WebGL 2 context. Emscripten's own binding cannot
// serve, since it knows only the objects that it made, and a frame must put the host's back.
import { viewOf } from "../wasm/calls.js";
import type { Module, Pointer } from "../wasm/module.js";
import type { HostState } from "./host-state.js";
import { GL_COMPLETION_STATUS, Links } from "./links.js";
import { Names } from "./names.js";
import { Outputs } from "./outputs.js";

const GL_NUM_EXTENSIONS = 0x821d;

/** A function must name all of its C arguments, since their count is part of its WebAssembly type. */
type Functions<Result> = Record<string, (...args: number[]) => Result>;

export class Binding {
  readonly names = new Names();
  /** These are the functions without a result, and those with one. Their names lack the "gl". */
  readonly commands: Functions<void>;
  readonly queries: Functions<number | boolean>;

  readonly #module: Module;
  readonly #gl: WebGL2RenderingContext;
  readonly #state: HostState;
  readonly #pointers = new Map<string, Pointer>();
  readonly #texts = new Map<string, Pointer>();
  #links: Links;
  #extensions: string[] = [];

  /** It is the `get_proc_address` of a `halation_gl_device`. */
  readonly getProcAddress: Pointer;

  constructor(module: Module, gl: WebGL2RenderingContext, state: HostState) {
    this.#state = state;
    this.#module = module;
    this.#gl = gl;
    this.#links = new Links(gl);
    this.commands = { ...this.#objectCommands(), ...this.#programCommands(), ...this.#stateCommands() };
    this.queries = this.#queries();
    this.getProcAddress = module.addFunction((_user, name) => this.#pointerTo(module.UTF8ToString(name)), "iii");
  }

  /** Call it before making a chain, since a restored context has no extension enabled. */
  enableExtensions(): void {
    const wanted = ["EXT_color_buffer_float", "EXT_color_buffer_half_float", "OES_texture_float_linear"];
    // `Links` stands in for the last one where it is missing.
    this.#extensions = [...wanted.filter((name) => this.#gl.getExtension(name)), "KHR_parallel_shader_compile"];
  }

  /** Forgets the objects of a lost context. */
  abandon(): void {
    this.names.releaseAll();
    this.#links = new Links(this.#gl);
  }

  #pointerTo(name: string): Pointer {
    const command = this.commands[name.slice(2)];
    const target = command ?? this.queries[name.slice(2)];
    if (!target) return 0;
    const pointer =
      this.#pointers.get(name) ?? this.#module.addFunction(target, (command ? "v" : "i") + "i".repeat(target.length));
    this.#pointers.set(name, pointer);
    return pointer;
  }

  #staticText(text: string): Pointer {
    const pointer = this.#texts.get(text) ?? this.#module.stringToNewUTF8(text);
    this.#texts.set(text, pointer);
    return pointer;
  }

  #words(address: Pointer, count: number): Int32Array {
    return new Int32Array(this.#module.HEAPU8.buffer, address, count);
  }

  /** Writes what a WebGL query returned: a number, a boolean, a list of those, an object or null. */
  #answer(out: Pointer, answer: unknown): void {
    const isList = Array.isArray(answer) || ArrayBuffer.isView(answer);
    const values = isList ? Array.from(answer as ArrayLike<unknown>) : [answer];
    this.#words(out, values.length).set(
      values.map((value) => (typeof value === "object" ? this.names.borrow(value) : Number(value))),
    );
  }

  #objectCommands(): Functions<void> {
    const gl = this.#gl;
    const { names } = this;
    const commands: Functions<void> = {};
    const kinds = [
      ["Buffer", "Buffers"],
      ["Framebuffer", "Framebuffers"],
      ["Query", "Queries"],
      ["Sampler", "Samplers"],
      ["Texture", "Textures"],
      ["VertexArray", "VertexArrays"],
    ] as const;
    for (const [kind, plural] of kinds) {
      commands[`Gen${plural}`] = (count, out) => {
        this.#words(out, count).set(Array.from({ length: count }, () => names.own(gl[`create${kind}`]())));
      };
      commands[`Delete${plural}`] = (count, list) => {
        for (const name of this.#words(list, count)) {
          gl[`delete${kind}`](names.get(name));
          names.release(names.get(name));
        }
      };
    }
    const bytes = (address: Pointer, size?: number): Uint8Array =>
      this.#module.HEAPU8.subarray(address, size === undefined ? undefined : address + size);
    return {
      ...commands,
      BeginQuery: (target, query) => gl.beginQuery(target, names.get(query)),
      BindBuffer: (target, buffer) => gl.bindBuffer(target, names.get(buffer)),
      BindBufferBase: (target, index, buffer) => gl.bindBufferBase(target, index, names.get(buffer)),
      BindBufferRange: (target, index, buffer, start, size) =>
        gl.bindBufferRange(target, index, names.get(buffer), start, size),
      BindFramebuffer: (target, framebuffer) => gl.bindFramebuffer(target, names.get(framebuffer)),
      BindSampler: (unit, sampler) => gl.bindSampler(unit, names.get(sampler)),
      BindTexture: (target, texture) => gl.bindTexture(target, names.get(texture)),
      BindVertexArray: (array) => gl.bindVertexArray(names.get(array)),
      BufferData: (target, size, data, usage) =>
        data === 0 ? gl.bufferData(target, size, usage) : gl.bufferData(target, bytes(data, size), usage),
      FramebufferTexture2D: (target, attachment, textureTarget, texture, level) =>
        gl.framebufferTexture2D(target, attachment, textureTarget, names.get(texture), level),
      FramebufferTextureLayer: (target, attachment, texture, level, layer) =>
        gl.framebufferTextureLayer(target, attachment, names.get(texture), level, layer),
      GetQueryObjectuiv: (query, name, out) => this.#answer(out, gl.getQueryParameter(names.get(query), name)),
      GetTexParameteriv: (target, name, out) => this.#answer(out, gl.getTexParameter(target, name)),
      SamplerParameteri: (sampler, name, value) => gl.samplerParameteri(names.get(sampler), name, value),
      TexImage2D: (target, level, internal, width, height, border, format, type, pixels) =>
        this.#state.withPlainUnpacking(() =>
          gl.texImage2D(target, level, internal, width, height, border, format, type, pixels ? bytes(pixels) : null),
        ),
    };
  }

  #programCommands(): Functions<void> {
    const gl = this.#gl;
    const module = this.#module;
    const { names } = this;
    const writeLog = (log: string | null, size: number, out: Pointer): void => {
      const bytes = new TextEncoder().encode(log ?? "").subarray(0, size - 1);
      module.HEAPU8.set([...bytes, 0], out);
    };
    return {
      AttachShader: (program, shader) => gl.attachShader(names.get(program), names.get(shader)),
      BindAttribLocation: (program, location, name) =>
        gl.bindAttribLocation(names.get(program), location, module.UTF8ToString(name)),
      CompileShader: (shader) => gl.compileShader(names.get(shader)),
      DeleteProgram: (name) => {
        const program = names.get(name);
        // A deleted shader keeps its name while it is attached.
        for (const shader of gl.getAttachedShaders(program) ?? []) names.release(shader);
        gl.deleteProgram(program);
        names.release(program);
      },
      DeleteShader: (shader) => gl.deleteShader(names.get(shader)),
      GetProgramInfoLog: (program, size, _length, out) => writeLog(gl.getProgramInfoLog(names.get(program)), size, out),
      GetProgramiv: (program, name, out) => {
        const object = names.get(program);
        this.#answer(
          out,
          name === GL_COMPLETION_STATUS ? this.#links.isDone(object) : gl.getProgramParameter(object, name),
        );
      },
      GetShaderInfoLog: (shader, size, _length, out) => writeLog(gl.getShaderInfoLog(names.get(shader)), size, out),
      GetShaderiv: (shader, name, out) => this.#answer(out, gl.getShaderParameter(names.get(shader), name)),
      LinkProgram: (program) => this.#links.start(names.get(program)),
      ShaderSource: (shader, count, texts, _lengths) =>
        gl.shaderSource(
          names.get(shader),
          Array.from(this.#words(texts, count), (at) => module.UTF8ToString(at)).join(""),
        ),
      Uniform1i: (location, value) => gl.uniform1i(names.get(location), value),
      UniformBlockBinding: (program, block, slot) => gl.uniformBlockBinding(names.get(program), block, slot),
      UseProgram: (program) => gl.useProgram(names.get(program)),
    };
  }

  #stateCommands(): Functions<void> {
    const gl = this.#gl;
    const memory = (): ArrayBuffer => this.#module.HEAPU8.buffer;
    return {
      ActiveTexture: (unit) => gl.activeTexture(unit),
      BlitFramebuffer: (x0, y0, x1, y1, toX0, toY0, toX1, toY1, mask, filter) =>
        gl.blitFramebuffer(x0, y0, x1, y1, toX0, toY0, toX1, toY1, mask, filter),
      ClearBufferfv: (buffer, index, color) => gl.clearBufferfv(buffer, index, new Float32Array(memory(), color, 4)),
      ClearBufferiv: (buffer, index, color) => gl.clearBufferiv(buffer, index, new Int32Array(memory(), color, 4)),
      ClearBufferuiv: (buffer, index, color) => gl.clearBufferuiv(buffer, index, new Uint32Array(memory(), color, 4)),
      ColorMask: (red, green, blue, alpha) => gl.colorMask(red !== 0, green !== 0, blue !== 0, alpha !== 0),
      Disable: (name) => gl.disable(name),
      DrawArrays: (mode, first, count) => gl.drawArrays(mode, first, count),
      Enable: (name) => gl.enable(name),
      EnableVertexAttribArray: (index) => gl.enableVertexAttribArray(index),
      EndQuery: (target) => gl.endQuery(target),
      Flush: () => gl.flush(),
      GenerateMipmap: (target) => gl.generateMipmap(target),
      GetInteger64i_v: (name, index, out) =>
        viewOf(this.#module).setBigInt64(out, BigInt(Number(this.#state.indexedParameter(name, index))), true),
      GetIntegeri_v: (name, index, out) => this.#answer(out, this.#state.indexedParameter(name, index)),
      GetIntegerv: (name, out) =>
        this.#answer(out, name === GL_NUM_EXTENSIONS ? this.#extensions.length : this.#state.parameter(name)),
      PixelStorei: (name, value) => gl.pixelStorei(name, value),
      Scissor: (x, y, width, height) => gl.scissor(x, y, width, height),
      TexParameteri: (target, name, value) => gl.texParameteri(target, name, value),
      VertexAttribPointer: (index, size, type, normalized, stride, offset) =>
        gl.vertexAttribPointer(index, size, type, normalized !== 0, stride, offset),
      Viewport: (x, y, width, height) => gl.viewport(x, y, width, height),
    };
  }

  #queries(): Functions<number | boolean> {
    const gl = this.#gl;
    const module = this.#module;
    const { names } = this;
    const outputs = new Outputs(gl);
    return {
      // The backend checks a framebuffer of its own only when it has changed, but the host's in every frame.
      CheckFramebufferStatus: (target) =>
        target === gl.DRAW_FRAMEBUFFER && !names.isOwned(gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as object | null)
          ? outputs.status()
          : gl.checkFramebufferStatus(target),
      CreateProgram: () => names.own(gl.createProgram()),
      CreateShader: (stage) => names.own(gl.createShader(stage)),
      GetError: () => gl.getError(),
      GetString: (name) => this.#staticText(name === gl.VERSION ? "OpenGL ES 3.0" : "WebGL 2"),
      GetStringi: (_name, index) => this.#staticText(`GL_${this.#extensions[index] ?? ""}`),
      GetUniformBlockIndex: (program, name) => gl.getUniformBlockIndex(names.get(program), module.UTF8ToString(name)),
      GetUniformLocation: (program, name) =>
        names.borrow(gl.getUniformLocation(names.get(program), module.UTF8ToString(name))),
      IsEnabled: (name) => gl.isEnabled(name),
      IsFramebuffer: (name) => outputs.exists(names.get(name)),
      IsTexture: (name) => names.get(name) instanceof WebGLTexture,
    };
  }
}
