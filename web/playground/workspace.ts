// The user's files, edits, values and picture. These are the stored records:
//
//   ["file", path]           a Blob, as it was opened
//   ["project", path]        the Project that the file came with
//   ["edit", path]           the file's edited text
//   ["base", path]           the text that the edit was made from
//   ["value", preset, name]  a parameter's value
//   ["preset", ""]           the path of the preset that any tab chose last
//   ["scene", ""]            a Blob of the picture or the video
import { migrate } from "./migration.js";
import { messageOf, notify } from "./page.js";
import { isListed } from "./paths.js";
import { type Key, Storage } from "./storage.js";
import { type TextFile, readTextFile } from "./text-file.js";

const EXAMPLE = "example/crt.slangp";
const NO_CONTENT = new Blob();

/** Files that were opened together. */
export interface Project {
  /** The name of the zip that held them, or "". */
  zip: string;
  /** The folder that they were put in to keep them apart from another project's, or "". */
  folder: string;
}

export type Values = Record<string, number>;

/** What another tab has changed. */
export type Change = "files" | "edits" | "values" | "scene";

const CHANGES: Partial<Record<string, Change>> = {
  file: "files",
  edit: "edits",
  base: "edits",
  value: "values",
  scene: "scene",
};

export class Workspace {
  readonly #storage = new Storage({
    onChange: (keys) => this.#follow(keys),
    onFailure: (cause) => notify(`Cannot keep your work for the next visit: ${messageOf(cause)}`),
  });
  readonly #example: ReadonlyMap<string, Blob>;
  readonly #texts = new WeakMap<Blob, Promise<TextFile>>();
  #preset = EXAMPLE;
  onChange: ((changes: Set<Change>) => void) | undefined;

  constructor(example: ReadonlyMap<string, Blob>) {
    this.#example = example;
  }

  async restore(): Promise<void> {
    await this.#storage.load();
    await migrate(this.#storage, (path) => this.#opened(path));
    await this.#dropEmptyEdits();
    this.#preset = (this.#storage.get(["preset", ""]) as string | undefined) ?? EXAMPLE;
  }

  forget(): Promise<void> {
    this.#preset = EXAMPLE;
    return this.#storage.clear();
  }

  get paths(): Set<string> {
    return new Set([...this.#example.keys(), ...this.#pathsOf("file"), ...this.editedPaths]);
  }

  /** Lists what the user can choose, in order. */
  get presets(): string[] {
    return [...this.paths].filter((path) => isListed(path.slice(this.projectOf(path).folder.length))).sort();
  }

  get editedPaths(): string[] {
    return this.#pathsOf("edit");
  }

  /** Returns every file, as it is edited. */
  async files(): Promise<Map<string, Blob>> {
    const files = new Map([...this.paths].map((path) => [path, this.#opened(path)]));
    for (const [[, path = ""], text] of this.#storage.all("edit"))
      files.set(path, (await this.original(path)).encode(text as string));
    return files;
  }

  projectOf(path: string): Project {
    return (this.#storage.get(["project", path]) as Project | undefined) ?? { zip: "", folder: "" };
  }

  /** Adds or replaces files. An edit stays in force over the new file at its path. */
  async add(files: ReadonlyMap<string, Blob>, project: Project): Promise<void> {
    const records = await Promise.all(
      [...files].map(async ([path, file]): Promise<[Key, unknown][]> => {
        // A file of the disk can no longer be read once another program saves it, so its bytes are copied.
        const content = file instanceof File ? new Blob([await file.arrayBuffer()]) : file;
        return [
          [["file", path], content],
          [["project", path], project],
        ];
      }),
    );
    await this.#storage.setBatch(records.flat());
    await this.#dropEmptyEdits();
  }

  get preset(): string {
    const path = this.#preset;
    return this.#opened(path) !== NO_CONTENT || this.editOf(path) !== undefined ? path : EXAMPLE;
  }

  set preset(path: string) {
    this.#preset = path;
    this.#storage.set(["preset", ""], path);
  }

  get scene(): Blob | undefined {
    return this.#storage.get(["scene", ""]) as Blob | undefined;
  }

  keepScene(scene: Blob): Promise<void> {
    return this.#storage.setBatch([[["scene", ""], scene]]);
  }

  /** The value of a parameter that an edit has removed is among these, since the edit may be undone. */
  valuesOf(preset: string): Values {
    const records = this.#storage.all("value").filter(([key]) => key[1] === preset);
    return Object.fromEntries(records.map(([[, , name = ""], value]) => [name, value as number]));
  }

  /** With no value, the parameter goes back to the preset's own. */
  setValue(preset: string, name: string, value: number | undefined): void {
    this.#storage.set(["value", preset, name], value);
  }

  /** Returns a file as it was opened. */
  original(path: string): Promise<TextFile> {
    const content = this.#opened(path);
    const text = this.#texts.get(content) ?? readTextFile(content);
    this.#texts.set(content, text);
    return text;
  }

  editOf(path: string): string | undefined {
    return this.#storage.get(["edit", path]) as string | undefined;
  }

  /** Text that equals the original is no edit. */
  edit(path: string, text: string, original: string): void {
    if (text === original) this.setBase(path, undefined);
    else if (this.editOf(path) === undefined) this.setBase(path, original);
    this.#storage.setUnlessChanged(["edit", path], text === original ? undefined : text);
  }

  /** Records which text an edit is meant to replace. */
  setBase(path: string, original: string | undefined): void {
    this.#storage.set(["base", path], original);
  }

  /** Returns whether the file has changed since it was edited. */
  hidesChange(path: string, original: string): boolean {
    return this.editOf(path) !== undefined && (this.#storage.get(["base", path]) ?? original) !== original;
  }

  /** Returns whether another tab changed the file while this one did. This tab's text is not stored meanwhile. */
  hasConflict(path: string): boolean {
    return this.#storage.hasConflict(["edit", path]);
  }

  get conflictingPaths(): string[] {
    return [...this.paths].filter((path) => this.hasConflict(path));
  }

  keepOwnEdit(path: string): void {
    this.#storage.overwrite(["edit", path]);
  }

  takeOtherEdit(path: string): Promise<void> {
    return this.#storage.discard(["edit", path]);
  }

  #opened(path: string): Blob {
    return (this.#storage.get(["file", path]) as Blob | undefined) ?? this.#example.get(path) ?? NO_CONTENT;
  }

  #pathsOf(kind: string): string[] {
    return this.#storage.all(kind).map(([[, path = ""]]) => path);
  }

  async #dropEmptyEdits(): Promise<void> {
    for (const path of this.editedPaths) {
      const { text } = await this.original(path);
      if (text === this.editOf(path)) this.edit(path, text, text);
    }
  }

  #follow(keys: Key[]): void {
    this.onChange?.(new Set(keys.flatMap(([kind]) => CHANGES[kind] ?? [])));
  }
}
