// Passes values to the C ABI, and reads what it returns.
import { type Diagnostic, HalationError, failure } from "../errors.js";
import { layouts } from "./layouts.js";
import type { Module, Pointer } from "./module.js";

/** A field's value in TypeScript, by its kind. An inline struct or array reads as its address. */
interface Values {
  bool: boolean;
  text: string;
  float: number;
  int: number;
  word: number;
  long: number;
  inline: Pointer;
}
type Field = readonly [kind: keyof Values, offset: number];
type Struct = keyof typeof layouts;
type FieldsOf<S extends Struct> = (typeof layouts)[S]["fields"];
export type Fields<S extends Struct> = {
  -readonly [Name in keyof FieldsOf<S>]: FieldsOf<S>[Name] extends Field ? Values[FieldsOf<S>[Name][0]] : never;
};

function fieldsOf(struct: Struct): [string, Field][] {
  return Object.entries<Field>(layouts[struct].fields);
}

export function viewOf(module: Module): DataView {
  return new DataView(module.HEAPU8.buffer);
}

export function read<S extends Struct>(module: Module, struct: S, address: Pointer): Fields<S> {
  const view = viewOf(module);
  const readers: { [Kind in keyof Values]: (at: Pointer) => Values[Kind] } = {
    bool: (at) => view.getUint8(at) !== 0,
    text: (at) => module.UTF8ToString(view.getUint32(at, true)),
    float: (at) => view.getFloat32(at, true),
    int: (at) => view.getInt32(at, true),
    word: (at) => view.getUint32(at, true),
    long: (at) => Number(view.getBigInt64(at, true)),
    inline: (at) => at,
  };
  const entries = fieldsOf(struct).map(([name, [kind, offset]]) => [name, readers[kind](address + offset)]);
  return Object.fromEntries(entries) as Fields<S>;
}

/** Copies a `halation_text` that need not be UTF-8. */
export function readBytes(module: Module, text: Pointer): Uint8Array<ArrayBuffer> {
  const { data, size } = layouts.text.fields;
  const view = viewOf(module);
  const start = view.getUint32(text + data[1], true);
  return module.HEAPU8.slice(start, start + view.getUint32(text + size[1], true));
}

export function readDiagnostic(module: Module, address: Pointer): Diagnostic {
  const { severity, code, message, location, text } = read(module, "diagnostic", address);
  const { file, line } = read(module, "location", location);
  return { severity: severity === 0 ? "warning" : "error", code, message, file, line, text };
}

/** Frees what a C function returned, and gives it as an error if it was one. */
export function takeError(module: Module, error: Pointer): HalationError | undefined {
  if (error === 0) return undefined;
  const diagnostic = readDiagnostic(module, module._halation_error_diagnostic(error));
  module._halation_error_free(error);
  return new HalationError(diagnostic);
}

/** Owns the memory and the handles of a few calls to the C ABI. See `calling`. */
export class Call {
  readonly #module: Module;
  readonly #cleanUps: (() => void)[] = [];

  constructor(module: Module) {
    this.#module = module;
  }

  /** Throws what a C function returned, if it was an error. */
  check(error: Pointer): void {
    const taken = takeError(this.#module, error);
    if (taken) throw taken;
  }

  /** Returns the handle that a C function gives through `out`. With `free`, the call owns it. */
  out(make: (out: Pointer) => Pointer, free?: (handle: Pointer) => void): Pointer {
    const out = this.words([0]);
    this.check(make(out));
    const handle = viewOf(this.#module).getUint32(out, true);
    if (free) this.#cleanUps.push(() => free(handle));
    return handle;
  }

  strings(make: (out: Pointer) => Pointer): string[] {
    const module = this.#module;
    const list = this.out(make, (handle) => module._halation_strings_free(handle));
    return Array.from({ length: module._halation_strings_count(list) }, (_, index) =>
      module.UTF8ToString(module._halation_strings_at(list, index)),
    );
  }

  bytes(bytes: Uint8Array): Pointer {
    const address = this.#allocate(bytes.length + 1);
    this.#module.HEAPU8.set(bytes, address);
    return address;
  }

  text(text: string): Pointer {
    return this.bytes(new TextEncoder().encode(text));
  }

  words(words: readonly number[]): Pointer {
    return this.bytes(new Uint8Array(Uint32Array.from(words).buffer));
  }

  /** Makes one struct, or an array of them. The `size` that they start with is filled in. */
  struct<S extends Struct>(struct: S, ...elements: Partial<Fields<S>>[]): Pointer {
    const { bytes } = layouts[struct];
    const array = this.#allocate(bytes * elements.length + 1);
    elements.forEach((values, index) => this.write(struct, array + bytes * index, { size: bytes, ...values }));
    return array;
  }

  write<S extends Struct>(struct: S, address: Pointer, values: Partial<Fields<S>>): void {
    for (const [name, [kind, offset]] of fieldsOf(struct)) {
      const given = (values as Record<string, Values[keyof Values] | undefined>)[name];
      if (given === undefined) continue;
      const value = typeof given === "string" ? this.text(given) : Number(given);
      const view = viewOf(this.#module);
      if (kind === "bool") view.setUint8(address + offset, value);
      else if (kind === "float") view.setFloat32(address + offset, value, true);
      else if (kind === "long") view.setBigInt64(address + offset, BigInt(Math.trunc(value)), true);
      else view.setUint32(address + offset, value, true);
    }
  }

  end(): void {
    for (const cleanUp of this.#cleanUps.reverse()) cleanUp();
  }

  #allocate(size: number): Pointer {
    const address = this.#module._calloc(size, 1);
    if (address === 0) throw failure("out-of-memory", "there is not enough memory");
    this.#cleanUps.push(() => this.#module._free(address));
    return address;
  }
}

/** Runs `body`, and then frees all that it made through its `Call`. */
export function calling<T>(module: Module, body: (call: Call) => T): T {
  const call = new Call(module);
  try {
    return body(call);
  } finally {
    call.end();
  }
}
