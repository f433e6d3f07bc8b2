import type { Module, Pointer } from "./module.js";

/** The part of Emscripten's file system that the cache needs. */
interface FileSystem {
  readonly filesystems: { readonly IDBFS: unknown };
  mkdir(path: string): void;
  mount(kind: unknown, options: object, path: string): void;
  syncfs(fromStorage: boolean, done: (error: unknown) => void): void;
}

export interface CompilerModule extends Module {
  readonly FS: FileSystem;
  readonly wasmTable: { get(pointer: Pointer): (...args: number[]) => void };

  _halation_check(context: Pointer, batch: Pointer, failed: Pointer): Pointer;
  _halation_compiled_free(compiled: Pointer): void;
  _halation_compiled_program(compiled: Pointer, index: number): Pointer;
  _halation_compiled_program_count(compiled: Pointer): number;
  _halation_context_statistics(context: Pointer, out: Pointer): Pointer;
  _halation_load(
    context: Pointer,
    path: Pointer,
    target: Pointer,
    open: Pointer,
    compile: Pointer,
    out: Pointer,
  ): Pointer;
  _halation_pack_to_memory(context: Pointer, batch: Pointer, out: Pointer, failed: Pointer): Pointer;
  _halation_preset_dependencies(preset: Pointer, out: Pointer): Pointer;
  _halation_preset_open(context: Pointer, path: Pointer, options: Pointer, out: Pointer): Pointer;
  _halation_preset_parameter(preset: Pointer, index: number): Pointer;
  _halation_preset_parameter_count(preset: Pointer): number;
  _halation_preset_save_text(context: Pointer, preset: Pointer, path: Pointer, form: number, out: Pointer): Pointer;
  _halation_text_free(text: Pointer): void;
}

export default function instantiate(): Promise<CompilerModule>;
