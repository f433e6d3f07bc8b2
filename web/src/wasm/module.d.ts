// What both WebAssembly modules export. halation.h describes each function.

/** An address in a module's memory, where 0 is NULL. */
export type Pointer = number;

export interface Module {
  /** It is replaced whenever the memory grows, so do not keep it. */
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  /** Makes a C function pointer. The signature has "i" or "v" for the result, and an "i" for each argument. */
  addFunction(callback: (...args: number[]) => unknown, signature: string): Pointer;
  stringToNewUTF8(text: string): Pointer;
  UTF8ToString(text: Pointer): string;

  _calloc(count: number, size: number): Pointer;
  _free(memory: Pointer): void;
  _halation_context_create(options: Pointer, out: Pointer): Pointer;
  _halation_error_diagnostic(error: Pointer): Pointer;
  _halation_error_free(error: Pointer): void;
  _halation_preset_free(preset: Pointer): void;
  _halation_preset_set_parameter(preset: Pointer, name: Pointer, value: number): Pointer;
  _halation_strings_at(strings: Pointer, index: number): Pointer;
  _halation_strings_count(strings: Pointer): number;
  _halation_strings_free(strings: Pointer): void;
}
