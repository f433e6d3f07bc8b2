import { type Diagnostic, HalationError, failure } from "./errors.js";
import type { Jobs, PassCode, Statistics } from "./worker/jobs.js";
import type { Place, Reply, Request } from "./worker/messages.js";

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
}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: HalationError): void;
}

type ArgumentsOf<Job extends keyof Jobs> = Parameters<Jobs[Job]> extends [string, ...infer Rest] ? Rest : [];

/** Compiles in a Web Worker, one call after another, with a cache in IndexedDB. */
export class Compiler {
  #worker: Worker | undefined;
  #waiters: Waiter[] = [];
  #sent = new Map<string, Blob | string>();

  /** Starts the worker, which fetches the compiler's WebAssembly. */
  constructor() {
    this.#start();
  }

  /** Compiles a preset into a pack, which holds its code and its textures. */
  pack(preset: PresetSource, options: PackOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return this.#run("pack", preset, options.targets ?? ["glsl:300es"], options.values ?? {}, options.bake ?? false);
  }

  /** Returns all of a preset's errors and warnings, as `halation check` finds them. */
  check(preset: PresetSource): Promise<Diagnostic[]> {
    return this.#run("check", preset);
  }

  /** Returns each pass's code for a target such as "glsl:330", "hlsl" or "msl". */
  code(preset: PresetSource, target: string): Promise<PassCode[]> {
    return this.#run("code", preset, target);
  }

  /** Returns the text of a preset that lies beside this one, refers to it, and sets these values. */
  save(preset: PresetSource, values: Readonly<Record<string, number>>): Promise<string> {
    return this.#run("save", preset, values);
  }

  /** Lists the paths that a preset depends on. That includes those that were tried and not found. */
  dependencies(preset: PresetSource): Promise<string[]> {
    return this.#run("dependencies", preset);
  }

  /** Counts what the worker has done since it started. */
  statistics(): Promise<Statistics> {
    return this.#run("statistics", { files: this.#sent, path: "" });
  }

  /** Stops the worker, and rejects the calls that wait for it. A later call starts another. */
  stop(): void {
    this.#stop(failure("cancelled", "the compiler was stopped"));
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker/main.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      const waiter = this.#waiters.shift();
      if ("error" in data) waiter?.reject(new HalationError(data.error));
      else waiter?.resolve(data.result);
    };
    worker.onerror = () => this.#stop(failure("io-error", "the compiler's worker did not start"));
    return (this.#worker = worker);
  }

  #stop(cause: HalationError): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent = new Map();
    for (const waiter of this.#waiters.splice(0)) waiter.reject(cause);
  }

  #run<Job extends keyof Jobs>(
    job: Job,
    preset: PresetSource,
    ...args: ArgumentsOf<Job>
  ): Promise<ReturnType<Jobs[Job]>> {
    return new Promise((resolve, reject) => {
      const request: Request = { job, place: this.#placeOf(preset), args };
      (this.#worker ?? this.#start()).postMessage(request);
      if (typeof preset === "object" && "files" in preset) this.#sent = new Map(preset.files);
      this.#waiters.push({ resolve, reject });
    });
  }

  // Only the changes are sent, since an editor compiles at each pause, and a collection has thousands of files.
  #placeOf(preset: PresetSource): Place {
    if (typeof preset === "string" || preset instanceof URL) return { url: new URL(preset, location.href).href };
    const changed = [...preset.files].filter(([path, content]) => this.#sent.get(path) !== content);
    const removed = [...this.#sent.keys()].filter((path) => !preset.files.has(path));
    return { path: preset.path, changed, removed };
  }
}
