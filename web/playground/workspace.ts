// The user's files, edits and values. IndexedDB keeps a record for each, so that two tabs do not undo each other's.
import type { Files } from "halation";
import { clear, createStore, del, entries, set, setMany } from "idb-keyval";
import { attempt } from "./page.js";

const EXAMPLE = "example/crt.slangp";

type Values = Record<string, number>;

export class Workspace {
  readonly #store = createStore("halation-playground", "workspace");
  readonly #example: ReadonlyMap<string, Blob>;
  readonly #added = new Map<string, Blob>();
  readonly #edits = new Map<string, string>();
  /** For each preset, these are the values that the user has set. */
  readonly #values = new Map<string, Values>();
  #preset = EXAMPLE;

  constructor(example: ReadonlyMap<string, Blob>) {
    this.#example = example;
  }

  async restore(): Promise<void> {
    for (const [[kind, path], stored] of await entries<[string, string], unknown>(this.#store)) {
      if (kind === "file") this.#added.set(path, stored as Blob);
      if (kind === "edit") this.#edits.set(path, stored as string);
      if (kind === "values") this.#values.set(path, stored as Values);
      if (kind === "preset") this.#preset = stored as string;
    }
    if (!this.files.has(this.#preset)) this.#preset = EXAMPLE;
  }

  async forget(): Promise<void> {
    for (const map of [this.#added, this.#edits, this.#values]) map.clear();
    this.#preset = EXAMPLE;
    await clear(this.#store);
  }

  get files(): Files {
    return new Map<string, Blob | string>([...this.#example, ...this.#added, ...this.#edits]);
  }

  get edits(): ReadonlyMap<string, string> {
    return this.#edits;
  }

  get preset(): string {
    return this.#preset;
  }

  set preset(path: string) {
    this.#preset = path;
    this.#keep(set(["preset", ""], path, this.#store));
  }

  valuesOf(preset: string): Values {
    return this.#values.get(preset) ?? {};
  }

  setValues(preset: string, values: Values): void {
    this.#values.set(preset, values);
    this.#keep(set(["values", preset], values, this.#store));
  }

  /** An edit stays in force over a new file at its path, until it is reverted. */
  async add(files: ReadonlyMap<string, Blob>): Promise<void> {
    // A file of the disk can no longer be read once another program saves it, so its bytes are copied.
    const copies = await Promise.all(
      [...files].map(
        async ([path, file]) => [path, file instanceof File ? new Blob([await file.arrayBuffer()]) : file] as const,
      ),
    );
    for (const [path, content] of copies) this.#added.set(path, content);
    this.#keep(
      setMany(
        copies.map(([path, content]) => [["file", path], content]),
        this.#store,
      ),
    );
  }

  /** With no text, the file goes back to what was opened. */
  edit(path: string, text?: string): void {
    if (text === undefined) this.#edits.delete(path);
    else this.#edits.set(path, text);
    this.#keep(text === undefined ? del(["edit", path], this.#store) : set(["edit", path], text, this.#store));
  }

  async text(path: string): Promise<string> {
    return this.#edits.get(path) ?? this.originalText(path);
  }

  async originalText(path: string): Promise<string> {
    return new Response(this.#added.get(path) ?? this.#example.get(path)).text();
  }

  #keep(storing: Promise<void>): void {
    attempt("keep your work for the next visit", storing);
  }
}
