import { ContextLosses } from "./context-losses.js";
import { failure } from "./errors.js";
import { type Frame, frameStruct } from "./frame.js";
import { type MenuEntry, type Pass, menuOf, passesOf } from "./shown-preset.js";
import { type Call, calling, read, takeError } from "./wasm/calls.js";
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

interface Load extends LoadOptions {
  readonly pack: Uint8Array;
  readonly losses: ContextLosses;
}

/** A `halation_player` on a WebGL 2 context, whose state it leaves as it found it. */
export class Player<Source> {
  readonly #module: PlayerModule;
  readonly #gl: WebGL2RenderingContext;
  readonly #packOf: (source: Source, signal: AbortSignal) => Promise<Uint8Array>;
  readonly #binding: Binding;
  readonly #uploader: Uploader;
  readonly #disposal = new AbortController();
  readonly #context: Pointer;
  readonly #player: Pointer;
  #isAttached = false;
  /** The shown preset's programs went with a lost context, and no frame has built them again. */
  #needsRebuilding = false;
  /** Counts the context's losses under the shown preset. It is undefined until a load succeeds. */
  #shownLosses: ContextLosses | undefined;
  /** This is the load that the C player has been given. */
  #pending: Load | undefined;
  #cancellation = new AbortController();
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
    this.#player = calling(module, (call) => {
      const chain = call.struct("chain_options", {
        smooth: options.smooth,
        inspect_passes: options.inspectPasses,
        memory_budget: options.memoryBudget,
        output_alpha: OUTPUT_ALPHAS[outputAlpha],
      });
      const settings = call.struct("player_options", { chain, no_reload: true });
      return call.out((out) => module._halation_player_create(this.#context, settings, out));
    });
    gl.canvas.addEventListener("webglcontextlost", (event) => this.#abandon(event), { signal: this.#disposal.signal });
  }

  /**
   * Loads a preset, and resolves once frames are drawn with it. If it rejects, the earlier preset stays. A load
   * that a later one has replaced rejects with the code "cancelled".
   */
  async load(source: Source, options: LoadOptions = {}): Promise<void> {
    if (this.#disposal.signal.aborted) throw failure("bad-argument", "the player has been disposed of");
    this.#cancelLoad();
    const { signal } = (this.#cancellation = new AbortController());
    const pause = async (): Promise<void> => {
      await caughtUp(this.#gl);
      if (signal.aborted) throw failure("cancelled", "a later call has replaced this load");
    };
    const pack = await this.#packOf(source, signal).finally(pause);
    const load: Load = { ...options, pack, losses: new ContextLosses() };
    try {
      while (!this.#advance(load)) await pause();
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
    const module = this.#module;
    const { names } = this.#binding;
    return this.#onContext((call) => {
      if (!this.#shownLosses) return false;
      this.#shownLosses.check();
      this.#attach(call);
      // The C player would build the loading preset in place of the shown one.
      if (this.#needsRebuilding) this.#restartLoad();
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
      const struct = frameStruct(module, call, counted, source, output);
      call.check(module._halation_player_draw_gl(this.#player, struct, targets));
      this.#needsRebuilding = false;
      const error = takeError(module, module._halation_player_error(this.#player));
      // If the earlier preset has returned, the C player would keep the error until a cancel.
      if (error && !this.#pending) call.check(module._halation_player_cancel(this.#player));
      if (error) throw error;
      this.#shownLosses.countFrame();
      return true;
    });
  }

  /** Lists the shown preset's parameters, with their values as they are now. */
  menu(): MenuEntry[] {
    return menuOf(this.#module, this.#player);
  }

  passes(): Pass[] {
    return this.#shownLosses ? passesOf(this.#module, this.#player) : [];
  }

  /** Sets a value of the shown preset, and of a preset that is being prepared if that has the parameter too. */
  setParameter(name: string, value: number): void {
    const module = this.#module;
    calling(module, (call) => {
      // This call only checks the name, since the C player takes any name during a load.
      call.out((out) => module._halation_player_parameter(this.#player, call.text(name), out));
      call.check(module._halation_player_set_parameter(this.#player, call.text(name), value));
    });
  }

  /** Goes back to the values that the shown preset came with. */
  resetParameters(): void {
    // The C player would also undo a loading preset's `values`.
    this.#restartLoad();
    calling(this.#module, (call) => call.check(this.#module._halation_player_reset_parameters(this.#player)));
  }

  /** Deletes all that the player has on the context. It loads nothing afterwards. */
  dispose(): void {
    this.#disposal.abort();
    this.#cancelLoad();
    this.#module._halation_player_detach(this.#player);
    takeError(this.#module, this.#module._halation_player_unload(this.#player));
    this.#shownLosses = undefined;
    this.#uploader.free();
  }

  /** Takes one small step towards a load's first frame, and returns whether its preset is now shown. */
  #advance(load: Load): boolean {
    load.losses.check();
    return this.#onContext((call) => {
      this.#attach(call);
      if (this.#pending === load) return this.#update(call, load);
      // Without threads, this decodes the textures at once, so it is a step of its own.
      call.check(this.#module._halation_player_load_preset(this.#player, this.#open(call, load)));
      this.#pending = load;
      return false;
    });
  }

  #open(call: Call, { pack, entry, values = {} }: Load): Pointer {
    const module = this.#module;
    const options = call.struct("open_options", { entry });
    const preset = call.out(
      (out) => module._halation_preset_open_pack(this.#context, call.bytes(pack), pack.length, options, out),
      (handle) => module._halation_preset_free(handle),
    );
    for (const [name, value] of Object.entries(values)) {
      const error = takeError(module, module._halation_preset_set_parameter(preset, call.text(name), value));
      if (error && error.diagnostic.code !== "unknown-parameter") throw error;
    }
    return preset;
  }

  #update(call: Call, load: Load): boolean {
    const module = this.#module;
    call.check(module._halation_player_update(this.#player));
    const state = call.struct("player_state", {});
    call.check(module._halation_player_status(this.#player, state));
    const error = takeError(module, module._halation_player_error(this.#player));
    // An error during a load is that of the shown preset's last frame. After a loss, the C player goes on loading for the
    // shown preset, which has had no frame and may have been given up.
    if (read(module, "player_state", state).is_loading && !(error && this.#needsRebuilding)) return false;
    if (error) throw error;
    this.#pending = undefined;
    this.#needsRebuilding = false;
    this.#shownLosses = load.losses;
    return true;
  }

  #cancelLoad(): void {
    this.#restartLoad();
    this.#cancellation.abort();
  }

  /** Takes the load from the C player. Unless the load is cancelled, `#advance` then starts it again. */
  #restartLoad(): void {
    takeError(this.#module, this.#module._halation_player_cancel(this.#player));
    this.#pending = undefined;
  }

  /** Attaches the context, at first and after each loss. */
  #attach(call: Call): void {
    if (this.#isAttached) return;
    this.#binding.enableExtensions();
    const device = call.struct("gl_device", { get_proc_address: this.#binding.getProcAddress });
    call.check(this.#module._halation_player_attach_gl(this.#player, device));
    this.#isAttached = true;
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
    if (this.#isAttached) (this.#pending?.losses ?? this.#shownLosses)?.countLoss();
    // The loss may have failed the load.
    this.#restartLoad();
    this.#module._halation_player_abandon(this.#player);
    this.#isAttached = false;
    this.#needsRebuilding = true;
    this.#uploader.free();
    this.#binding.abandon();
  }
}
