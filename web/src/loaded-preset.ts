import { failure } from "./errors.js";
import { type Call, calling, read } from "./wasm/calls.js";
import type { Pointer } from "./wasm/module.js";
import type { PlayerModule } from "./wasm/player.js";

const KINDS = ["heading", "switch", "integer", "number"] as const;

/** A preset is given up after losing the context this often. The browser would soon block WebGL for the whole page. */
const MOST_LOSSES = 2;
/** A preset that has drawn this many frames was not the cause of an earlier loss. */
const FRAMES_TO_FORGIVE = 600;

/** A parameter, as a settings menu shows it. See `halation_menu_entry` in halation.h. */
export interface MenuEntry {
  name: string;
  label: string;
  /** The name of the heading that it comes under, or "". */
  group: string;
  kind: (typeof KINDS)[number];
  value: number;
  /** The value that the preset came with. */
  resetValue: number;
  minimum: number;
  maximum: number;
  step: number;
  /** A pass reads it. */
  isUsed: boolean;
}

export interface Pass {
  /** Its shader's path, from the preset's folder. */
  path: string;
  /** Its alias, or "". */
  name: string;
}

/** Gives 0.05 for the 32-bit float nearest to that. With all its digits, a slider's steps would miss the maximum. */
function shortest(value: number): number {
  for (let digits = 1; digits <= 9; ++digits) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

/** Makes a `halation_chain` of a `halation_compiled`. */
export type MakeChain = (call: Call, compiled: Pointer) => Pointer;

/** A preset from a pack, with its values. It outlasts its chain, which is made again on a restored context. */
export class LoadedPreset {
  readonly menu: MenuEntry[];
  readonly passes: Pass[];
  readonly #module: PlayerModule;
  readonly #makeChain: MakeChain;
  readonly #preset: Pointer;
  readonly #compiled: Pointer;
  #chain: Pointer = 0;
  #hasUsedContext = false;
  #losses = 0;
  #framesSinceLoss = 0;

  constructor(module: PlayerModule, context: Pointer, makeChain: MakeChain, pack: Uint8Array, entry?: string) {
    this.#module = module;
    this.#makeChain = makeChain;
    const preset = (this.#preset = calling(module, (call) => {
      const options = call.struct("open_options", { entry });
      return call.out((out) => module._halation_preset_open_pack(context, call.bytes(pack), pack.length, options, out));
    }));
    try {
      this.#compiled = calling(module, (call) =>
        call.out((out) => module._halation_compile(context, preset, call.text("glsl:300es"), 0, out)),
      );
    } catch (cause) {
      module._halation_preset_free(preset);
      throw cause;
    }
    this.passes = Array.from({ length: module._halation_preset_pass_count(preset) }, (_, index) => {
      const { path, name } = read(module, "pass", module._halation_preset_pass(preset, index));
      return { path, name };
    });
    this.menu = calling(module, (call) => this.#readMenu(call));
  }

  /** Throws if the preset has lost the context too often to be tried again. */
  checkRestorable(): void {
    if (this.#losses >= MOST_LOSSES)
      throw failure(
        "gpu-error",
        "the browser has reset the GPU twice under this preset, which may be too heavy for it",
      );
  }

  draw(call: Call, frame: Pointer, targets: Pointer): void {
    call.check(this.#module._halation_chain_draw_gl(this.#ensureChain(call), frame, targets));
    if (++this.#framesSinceLoss === FRAMES_TO_FORGIVE) this.#losses = 0;
  }

  /** Takes one small step towards the first frame, and returns whether that is ready. */
  prepare(call: Call): boolean {
    // Making the chain decodes the textures, which is a step of its own.
    if (this.#chain === 0) {
      this.#ensureChain(call);
      return false;
    }
    return call.out((isReady) => this.#module._halation_chain_prepare(this.#chain, isReady)) !== 0;
  }

  setParameter(name: string, value: number): void {
    const module = this.#module;
    calling(module, (call) => {
      // The preset checks the name and the value, even while there is no chain.
      call.check(module._halation_preset_set_parameter(this.#preset, call.text(name), value));
      if (this.#chain !== 0) call.check(module._halation_chain_set_parameter(this.#chain, call.text(name), value));
    });
    for (const entry of this.menu) if (entry.name === name) entry.value = shortest(Math.fround(value));
  }

  /** Counts a loss of the context against this preset, if the preset has used that context. Returns whether it has. */
  blame(): boolean {
    if (!this.#hasUsedContext) return false;
    ++this.#losses;
    this.#framesSinceLoss = 0;
    return true;
  }

  /** Lets go of the chain of a lost context. */
  abandon(): void {
    this.#module._halation_chain_abandon(this.#chain);
    this.#chain = 0;
    this.#hasUsedContext = false;
  }

  free(): void {
    this.#module._halation_chain_free(this.#chain);
    this.#module._halation_compiled_free(this.#compiled);
    this.#module._halation_preset_free(this.#preset);
  }

  /** Returns the chain, which it makes if there is none. The context must not be lost. */
  #ensureChain(call: Call): Pointer {
    if (this.#chain !== 0) return this.#chain;
    this.checkRestorable();
    this.#hasUsedContext = true;
    this.#chain = this.#makeChain(call, this.#compiled);
    for (const { name, value, resetValue } of this.menu) if (value !== resetValue) this.setParameter(name, value);
    return this.#chain;
  }

  #readMenu(call: Call): MenuEntry[] {
    const module = this.#module;
    const menu = call.out(
      (out) => module._halation_compiled_menu(this.#compiled, out),
      (handle) => module._halation_menu_free(handle),
    );
    return Array.from({ length: module._halation_menu_count(menu) }, (_, index) => {
      const entry = read(module, "menu_entry", module._halation_menu_at(menu, index));
      const { name, label, group, is_used: isUsed } = entry;
      const value = shortest(entry.value);
      const range = { minimum: shortest(entry.minimum), maximum: shortest(entry.maximum), step: shortest(entry.step) };
      const kind = KINDS[entry.kind] ?? "number";
      return { name, label, group, kind, value, resetValue: value, ...range, isUsed };
    });
  }
}
