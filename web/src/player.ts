import { failure } from "./errors.js";
import { type Frame, frameStruct } from "./frame.js";
import { LoadedPreset, type MakeChain, type MenuEntry, type Pass } from "./loaded-preset.js";
import { type Call, calling } from "./wasm/calls.js";
import type { Pointer } from "./wasm/module.js";
import instantiate, { type PlayerModule } from "./wasm/player.js";
import { Binding } from "./webgl/binding.js";
import { HostState } from "./webgl/host-state.js";
import { type Input, Uploader } from "./webgl/input.js";

/** These are values of `halation_alpha`. */
const OUTPUT_ALPHAS = { opaque: 0, shader: 1 };

export interface PlayerOptions {
  /** Filter linearly in passes that name no filter, and in the final blit. */
  smooth?: boolean;
  /** "shader" writes the last pass's alpha, which many shaders leave at any value. The default is "opaque". */
  outputAlpha?: keyof typeof OUTPUT_ALPHAS;
  /** Keep every pass's output, for a frame's `showPass`. This costs memory. */
  inspectPasses?: boolean;
  /** Limits the bytes of the chain's images. The default is 3 GiB. */
  memoryBudget?: number;
  /**
   * Leave the scissor box, the colour mask, pixel unpacking and uniform buffers 0 and 1 at their defaults, rather than
   * put yours back. Reading those waits for the browser's GPU process, which is long while a preset loads.
   */
  resetsState?: boolean;
}

export interface LoadOptions {
  /** Names a preset of a pack that holds several. */
  entry?: string;
  /** These values are set from the first frame on. Names that the preset lacks are ignored. */
  values?: Readonly<Record<string, number>>;
}

export function loadModule(): Promise<PlayerModule> {
  return instantiate().catch((cause: unknown) => {
    throw failure("io-error", `cannot load the player from player.wasm: ${String(cause)}`);
  });
}

/** Resolves in a later task, once the GPU has done what it was given. The next query then does not block. */
async function caughtUp(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  do {
    await new Promise((resume) => setTimeout(resume));
    // The fence goes with a lost context.
    if (!fence || !gl.isSync(fence)) return;
  } while (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED);
  gl.deleteSync(fence);
}

/**
 * Draws with the last preset that loaded, and leaves the context's state as it found it. It is built on chains, since
 * `halation_player` can also read presets' text, which a page that only plays packs should not have to download.
 */
export class Player<Source> {
  readonly #module: PlayerModule;
  readonly #gl: WebGL2RenderingContext;
  readonly #packOf: (source: Source, signal: AbortSignal) => Promise<Uint8Array>;
  readonly #binding: Binding;
  readonly #uploader: Uploader;
  readonly #makeChain: MakeChain;
  readonly #disposal = new AbortController();
  readonly #context: Pointer;
  #shown: LoadedPreset | undefined;
  #next: LoadedPreset | undefined;
  #load = new AbortController();
  #frames = 0;

  /** Call `createPlayer` instead. */
  constructor(
    module: PlayerModule,
    gl: WebGL2RenderingContext,
    options: PlayerOptions,
    packOf: (source: Source, signal: AbortSignal) => Promise<Uint8Array>,
  ) {
    if (!(gl instanceof WebGL2RenderingContext)) throw failure("unsupported", "a player needs a WebGL 2 context");
    const { outputAlpha = "opaque" } = options;
    if (!Object.hasOwn(OUTPUT_ALPHAS, outputAlpha))
      throw failure(
        "bad-argument",
        `the output alpha '${outputAlpha}' is not one of ${Object.keys(OUTPUT_ALPHAS).join(", ")}`,
      );
    this.#module = module;
    this.#gl = gl;
    this.#packOf = packOf;
    const state = new HostState(gl, options.resetsState ?? false);
    this.#binding = new Binding(module, gl, state);
    this.#uploader = new Uploader(gl, state);
    this.#context = calling(module, (call) =>
      call.out((out) => module._halation_context_create(call.struct("context_options", { no_cache: true }), out)),
    );
    this.#makeChain = (call, compiled) => {
      this.#binding.enableExtensions();
      const device = call.struct("gl_device", { get_proc_address: this.#binding.getProcAddress });
      const settings = call.struct("chain_options", {
        smooth: options.smooth,
        inspect_passes: options.inspectPasses,
        memory_budget: options.memoryBudget,
        output_alpha: OUTPUT_ALPHAS[outputAlpha],
        skip_passes: true,
      });
      return call.out((out) => module._halation_chain_create_gl(this.#context, compiled, device, settings, out));
    };
    gl.canvas.addEventListener("webglcontextlost", (event) => this.#abandon(event), { signal: this.#disposal.signal });
  }

  /**
   * Loads a preset, and resolves once frames are drawn with it. If it rejects, the earlier preset stays. A load
   * that a later one has replaced rejects with the code "cancelled".
   */
  async load(source: Source, { entry, values = {} }: LoadOptions = {}): Promise<void> {
    if (this.#disposal.signal.aborted) throw failure("bad-argument", "the player has been disposed of");
    this.#cancelLoad();
    const { signal } = (this.#load = new AbortController());
    const pause = async (): Promise<void> => {
      await caughtUp(this.#gl);
      if (signal.aborted) throw failure("cancelled", "a later call has replaced this load");
    };
    const pack = await this.#packOf(source, signal).finally(pause);
    const next = (this.#next = new LoadedPreset(this.#module, this.#context, this.#makeChain, pack, entry));
    try {
      for (const [name, value] of Object.entries(values))
        if (next.menu.some((each) => each.name === name)) next.setParameter(name, value);
      do {
        await pause();
        next.checkRestorable();
      } while (!this.#onContext((call) => next.prepare(call)));
      [this.#shown, this.#next] = [next, this.#shown];
    } finally {
      if (!signal.aborted) this.#cancelLoad();
    }
  }

  /**
   * Draws one frame. It returns false if there is none: before the first load, or while the context is lost. Once the
   * shown preset has lost the context twice, it throws "gpu-error" until another load succeeds.
   */
  draw(input: Input, frame: Frame = {}): boolean {
    const gl = this.#gl;
    const { names } = this.#binding;
    return this.#onContext((call) => {
      if (!this.#shown) return false;
      // A shown pass reads no input.
      const source = (frame.showPass !== undefined && this.#uploader.last) || this.#uploader.upload(input);
      if (!source) return false;
      if (!frame.paused && frame.showPass === undefined) ++this.#frames;
      const counted = { ...frame, frameCount: frame.frameCount ?? this.#frames };
      const output = frame.output ?? {
        width: gl.drawingBufferWidth,
        height: gl.drawingBufferHeight,
        framebuffer: null,
      };
      const targets = call.struct("gl_targets", {
        input_texture: names.borrow(source.texture),
        output_framebuffer: names.borrow(output.framebuffer),
      });
      const struct = frameStruct(this.#module, call, counted, source, output);
      this.#shown.draw(call, struct, targets);
      return true;
    });
  }

  /** Lists the shown preset's parameters, with their values as they are now. */
  menu(): MenuEntry[] {
    return structuredClone(this.#shown?.menu ?? []);
  }

  passes(): Pass[] {
    return structuredClone(this.#shown?.passes ?? []);
  }

  /** Sets a value of the shown preset. */
  setParameter(name: string, value: number): void {
    if (!this.#shown) throw failure("unknown-parameter", "no preset is loaded");
    this.#shown.setParameter(name, value);
  }

  /** Goes back to the values that the shown preset came with. */
  resetParameters(): void {
    for (const { name, value, resetValue } of this.menu())
      if (value !== resetValue) this.setParameter(name, resetValue);
  }

  /** Deletes all that the player has on the context. It loads nothing afterwards. */
  dispose(): void {
    this.#disposal.abort();
    this.#cancelLoad();
    this.#shown?.free();
    this.#shown = undefined;
    this.#uploader.free();
  }

  /** Frees the preset that is not shown. */
  #cancelLoad(): void {
    this.#next?.free();
    this.#next = undefined;
    this.#load.abort();
  }

  /** Returns false if the context is lost. It may be lost halfway, and what fails then is not at fault. */
  #onContext(body: (call: Call) => boolean): boolean {
    const isLost = (): boolean => this.#gl.isContextLost();
    try {
      return !isLost() && calling(this.#module, body) && !isLost();
    } catch (cause) {
      if (isLost()) return false;
      throw cause;
    } finally {
      this.#binding.names.returnBorrowed();
    }
  }

  #abandon(event: Event): void {
    // The browser restores only a context whose loss was handled.
    event.preventDefault();
    // The shown preset has drawn before, so one that is being prepared is the likelier cause.
    if (!this.#next?.blame()) this.#shown?.blame();
    this.#shown?.abandon();
    this.#next?.abandon();
    this.#uploader.free();
    this.#binding.abandon();
  }
}
