// The user's files, edits and values. IndexedDB keeps them for the next visit.
import type { Files } from "halation";
import { createStore, delMany, getMany, set } from "idb-keyval";
import { attempt } from "./page.js";

const EXAMPLE = "example/crt.slangp";

interface Stored {
  added: Map<string, Blob>;
  edits: Map<string, string>;
  /** For each preset, the values that differ from its own. */
  values: Map<string, Record<string, number>>;
  preset: string;
}

function fresh(): Stored {
  return { added: new Map(), edits: new Map(), values: new Map(), preset: EXAMPLE };
}

export class Workspace {
  readonly #store = createStore("halation-playground", "workspace");
  readonly #example: ReadonlyMap<string, Blob>;
  #state = fresh();

  constructor(example: ReadonlyMap<string, Blob>) {
    this.#example = example;
  }

  async restore(): Promise<void> {
    const keys = Object.keys(this.#state);
    const stored = await getMany<unknown>(keys, this.#store);
    keys.forEach((key, index) => stored[index] && Object.assign(this.#state, { [key]: stored[index] }));
    if (!this.files.has(this.preset)) this.#state.preset = EXAMPLE;
  }

  async forget(): Promise<void> {
    this.#state = fresh();
    await delMany(Object.keys(this.#state), this.#store);
  }

  get files(): Files {
    return new Map<string, Blob | string>([...this.#example, ...this.#state.added, ...this.#state.edits]);
  }

  get edits(): ReadonlyMap<string, string> {
    return this.#state.edits;
  }

  get preset(): string {
    return this.#state.preset;
  }

  set preset(path: string) {
    this.#state.preset = path;
    this.#keep("preset");
  }

  valuesOf(preset: string): Record<string, number> {
    return this.#state.values.get(preset) ?? {};
  }

  setValues(preset: string, values: Record<string, number>): void {
    this.#state.values.set(preset, values);
    this.#keep("values");
  }

  /** An edit stays in force over a new file at its path, until it is reverted. */
  add(files: ReadonlyMap<string, Blob>): void {
    for (const [path, content] of files) this.#state.added.set(path, content);
    this.#keep("added");
  }

  /** With no text, the file goes back to what was opened. */
  edit(path: string, text?: string): void {
    if (text === undefined) this.#state.edits.delete(path);
    else this.#state.edits.set(path, text);
    this.#keep("edits");
  }

  async text(path: string): Promise<string> {
    return new Response(this.files.get(path)).text();
  }

  async originalText(path: string): Promise<string> {
    return new Response(this.#state.added.get(path) ?? this.#example.get(path)).text();
  }

  #keep(key: keyof Stored): void {
    attempt("keep your work for the next visit", set(key, this.#state[key], this.#store));
  }
}
