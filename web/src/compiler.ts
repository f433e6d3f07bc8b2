import { type Diagnostic, HalationError, failure } from "./errors.js";
import type { Jobs, PassCode, Statistics } from "./worker/jobs.js";
import type { JobRequest, Place, Reply } from "./worker/messages.js";

/** Files by their paths, such as "crt/crt.slangp". To change a file, replace its entry. */
export type Files = ReadonlyMap<string, Blob | string>;

/** A preset or a shader: its address, or its path among some files. */
export type PresetSource = string | URL | { files: Files; path: string };

export interface PackOptions {
  /** The default is ["glsl:300es"], which a player needs. */
  targets?: readonly string[];
  values?: Readonly<Record<string, number>>;
  /** Turns the values into constants. Frames are then faster, and parameters cannot be changed. */
  bake?: boolean;
  /** If it is aborted before the worker gets to this preset, the call rejects with the code "cancelled". */
  signal?: AbortSignal;
}

interface Order {
  job: keyof Jobs;
  preset: PresetSource;
  args: unknown[];
  signal: AbortSignal | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

type ArgumentsOf<Job extends keyof Jobs> = Parameters<Jobs[Job]> extends [string, ...infer Rest] ? Rest : [];

/** Resolves an address as `fetch` does, in a page or in a worker. */
export function addressOf(source: string | URL): URL {
  return new URL(new Request(source).url);
}

/** Compiles in a Web Worker, one call after another, with a cache in IndexedDB. */
export class Compiler {
  #worker: Worker | undefined;
  /** The worker has the first, and the rest wait here, where they can still be dropped. */
  readonly #orders: Order[] = [];
  #sent: Files = new Map();

  /** Starts the worker, which fetches the compiler's WebAssembly. */
  constructor() {
    this.#start();
  }

  /** Compiles a preset into a pack, which holds its code and its textures. */
  pack(preset: PresetSource, options: PackOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const { targets = ["glsl:300es"], values = {}, bake = false, signal } = options;
    return this.#run("pack", preset, [targets, values, bake], signal);
  }

  /** Returns all of a preset's errors and warnings, as `halation check` finds them. */
  check(preset: PresetSource): Promise<Diagnostic[]> {
    return this.#run("check", preset, []);
  }

  /** Returns each pass's code for a target such as "glsl:330", "hlsl", "msl" or "wgsl". */
  code(preset: PresetSource, target: string): Promise<PassCode[]> {
    return this.#run("code", preset, [target]);
  }

  /**
   * Returns the text of a preset that lies beside this one and sets these values. The text refers
   * to this preset, or to its base if this one holds only values.
   */
  save(preset: PresetSource, values: Readonly<Record<string, number>>): Promise<string> {
    return this.#run("save", preset, [values]);
  }

  /** Returns the value that a preset gives each of its parameters, by name. It compiles nothing. */
  parameters(preset: PresetSource): Promise<Record<string, number>> {
    return this.#run("parameters", preset, []);
  }

  /** Lists the paths that a preset depends on. That includes those that were tried and not found. */
  dependencies(preset: PresetSource): Promise<string[]> {
    return this.#run("dependencies", preset, []);
  }

  /** Counts what the worker has done since it started. */
  statistics(): Promise<Statistics> {
    return this.#run("statistics", { files: this.#sent, path: "" }, []);
  }

  /** Stops the worker, and rejects the calls that wait for it. A later call starts another. */
  stop(): void {
    this.#stop(failure("cancelled", "the compiler was stopped"));
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker/main.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      const order = this.#orders.shift();
      if ("error" in data) order?.reject(new HalationError(data.error));
      else order?.resolve(data.result);
      this.#sendNext();
    };
    worker.onerror = () => this.#stop(failure("io-error", "the compiler's worker did not start"));
    return (this.#worker = worker);
  }

  #stop(cause: HalationError): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent = new Map();
    for (const order of this.#orders.splice(0)) order.reject(cause);
  }

  #run<Job extends keyof Jobs>(
    job: Job,
    source: PresetSource,
    args: ArgumentsOf<Job>,
    signal?: AbortSignal,
  ): Promise<ReturnType<Jobs[Job]>> {
    return new Promise((resolve, reject) => {
      const preset =
        typeof source === "object" && "files" in source ? { ...source, files: new Map(source.files) } : source;
      if (this.#orders.push({ job, preset, args, signal, resolve, reject }) === 1) this.#sendNext();
    });
  }

  #sendNext(): void {
    for (let order; (order = this.#orders[0]); this.#orders.shift()) {
      const { job, preset, args, signal } = order;
      try {
        if (signal?.aborted) throw failure("cancelled", "the call was cancelled");
        (this.#worker ?? this.#start()).postMessage({ job, place: this.#placeOf(preset), args } satisfies JobRequest);
        if (typeof preset === "object" && "files" in preset) this.#sent = preset.files;
        return;
      } catch (cause) {
        order.reject(cause);
      }
    }
  }

  // Only the changes are sent, since an editor compiles at each pause, and a collection has thousands of files.
  #placeOf(preset: PresetSource): Place {
    if (typeof preset === "string" || preset instanceof URL) return { url: addressOf(preset).href };
    const changed = [...preset.files].filter(([path, content]) => this.#sent.get(path) !== content);
    const removed = [...this.#sent.keys()].filter((path) => !preset.files.has(path));
    return { path: preset.path, changed, removed };
  }
}
