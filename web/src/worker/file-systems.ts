// The library reads files one at a time, as it finds their names. A worker may wait for each.
import { meansMissing } from "../answers.js";
import { type Call, calling } from "../wasm/calls.js";
import type { CompilerModule } from "../wasm/compiler.js";
import type { Pointer } from "../wasm/module.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** These are the values of `halation_file_kind`. */
const KINDS = { missing: 0, regular: 1, folder: 2, unreachable: 3 };

type Status = { kind: "regular"; size: number } | { kind: "missing" | "folder" | "unreachable" };

/** Paths start with "/". */
export interface FileSystem {
  status(path: string): Status;
  read(path: string): Uint8Array;
  list(folder: string): Iterable<string>;
}

/** A page may name its files as "a.slang", "./a.slang" or "/a.slang". */
export function rooted(path: string): string {
  return path.replace(/^(\.?\/)*/, "/");
}

/** The files that a page has handed over. */
export class GivenFiles implements FileSystem {
  readonly #files = new Map<string, Blob>();
  #folders = new Map<string, Set<string>>();

  update(changed: [string, Blob | string][], removed: string[]): void {
    if (changed.length + removed.length === 0) return;
    for (const path of removed) this.#files.delete(rooted(path));
    for (const [path, content] of changed) this.#files.set(rooted(path), new Blob([content]));
    this.#folders = new Map();
    for (const path of this.#files.keys()) {
      const names = path.split("/");
      for (let depth = 1; depth < names.length; ++depth) {
        const folder = names.slice(0, depth).join("/") || "/";
        this.#folders.set(folder, (this.#folders.get(folder) ?? new Set<string>()).add(names[depth] ?? ""));
      }
    }
  }

  status(path: string): Status {
    const file = this.#files.get(path);
    return file ? { kind: "regular", size: file.size } : { kind: this.#folders.has(path) ? "folder" : "missing" };
  }

  read(path: string): Uint8Array {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(this.#files.get(path) ?? new Blob()));
  }

  list(folder: string): Iterable<string> {
    return this.#folders.get(folder) ?? [];
  }
}

/** The files of one origin, each fetched once, and with the preset's own query. No path leads to another origin. */
export class FetchedFiles implements FileSystem {
  readonly #preset: URL;
  readonly #fetched = new Map<string, Uint8Array | "missing" | "unreachable">();

  constructor(preset: URL) {
    this.#preset = preset;
  }

  status(path: string): Status {
    const content = this.#fetched.get(path) ?? this.#fetch(path);
    this.#fetched.set(path, content);
    return typeof content === "string" ? { kind: content } : { kind: "regular", size: content.length };
  }

  read(path: string): Uint8Array {
    const content = this.#fetched.get(path);
    return content instanceof Uint8Array ? content : new Uint8Array();
  }

  list(): Iterable<string> {
    return [];
  }

  #fetch(path: string): Uint8Array | "missing" | "unreachable" {
    const request = new XMLHttpRequest();
    try {
      const url = new URL(this.#preset);
      // Servers disagree on "+" and "%2B", so the preset keeps the page's spelling, and the rest get a browser's.
      if (path !== decodeURIComponent(url.pathname)) url.pathname = encodeURI(path);
      request.open("GET", url, false);
      request.responseType = "arraybuffer";
      request.send();
    } catch {
      return "unreachable";
    }
    if (meansMissing(request.status, request.getResponseHeader("Content-Type"))) return "missing";
    return request.status === 200 ? new Uint8Array(request.response as ArrayBuffer) : "unreachable";
  }
}

/** Makes a `halation_file_system` that reads whatever `current` returns. */
export function fileSystemStruct(module: CompilerModule, call: Call, current: () => FileSystem): Pointer {
  const status = (_user: Pointer, path: Pointer, out: Pointer): void => {
    const found = current().status(module.UTF8ToString(path));
    call.write("file_status", out, { ...found, kind: KINDS[found.kind] });
  };
  const read = (_user: Pointer, path: Pointer, out: Pointer, size: number): boolean => {
    try {
      const bytes = current().read(module.UTF8ToString(path));
      if (bytes.length === size) module.HEAPU8.set(bytes, out);
      return bytes.length === size;
    } catch {
      // A file that has changed on the disk since the user chose it can no longer be read.
      return false;
    }
  };
  const list = (_user: Pointer, folder: Pointer, add: Pointer, names: Pointer): boolean =>
    calling(module, (inner) => {
      for (const name of current().list(module.UTF8ToString(folder)))
        module.wasmTable.get(add)(names, inner.text(name));
      return true;
    });
  return call.struct("file_system", {
    status: module.addFunction(status, "viii"),
    read: module.addFunction(read, "iiiii"),
    list: module.addFunction(list, "iiiii"),
  });
}
