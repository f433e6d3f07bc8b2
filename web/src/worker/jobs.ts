// What the worker can do with a preset. Each job takes the preset's path first.
import { type Diagnostic, HalationError, failure } from "../errors.js";
import { type Call, type Fields, calling, read, readBytes, readDiagnostic, takeError, viewOf } from "../wasm/calls.js";
import type { CompilerModule } from "../wasm/compiler.js";
import type { Pointer } from "../wasm/module.js";

export interface PassCode {
  vertex: string;
  fragment: string;
}

export interface Statistics {
  cacheHits: number;
  cacheMisses: number;
  /** The shaders that were built, each counted once for all its targets. */
  shadersCompiled: number;
}

type Values = Readonly<Record<string, number>>;

export class Jobs {
  readonly #module: CompilerModule;
  readonly #context: Pointer;
  readonly #report: Pointer;
  #reported: Diagnostic[] = [];

  constructor(module: CompilerModule, context: Pointer) {
    this.#module = module;
    this.#context = context;
    this.#report = module.addFunction((_user, report) => {
      const { diagnostics, diagnostic_count: count } = read(module, "report", report);
      for (let i = 0; i < count; ++i)
        this.#reported.push(readDiagnostic(module, viewOf(module).getUint32(diagnostics + 4 * i, true)));
    }, "vii");
  }

  pack(path: string, targets: readonly string[], values: Values, bake: boolean): Uint8Array<ArrayBuffer> {
    const module = this.#module;
    return calling(module, (call) => {
      const pairs = Object.entries(values).map(([name, value]) => ({ name, value }));
      const batch = this.#batch(call, path, targets, {
        compile: call.struct("compile_options", { bake }),
        values: call.struct("parameter_value", ...pairs),
        value_count: pairs.length,
      });
      const pack = call.out(
        (out) => {
          const error = takeError(module, module._halation_pack_to_memory(this.#context, batch, out, 0));
          // A batch's own error only counts the broken presets.
          const cause = this.#reported.find(({ severity }) => severity === "error");
          if (error) throw cause ? new HalationError(cause) : error;
          return 0;
        },
        (handle) => module._halation_text_free(handle),
      );
      return readBytes(module, pack);
    });
  }

  check(path: string): Diagnostic[] {
    const module = this.#module;
    calling(module, (call) =>
      call.check(module._halation_check(this.#context, this.#batch(call, path, ["glsl:300es"]), 0)),
    );
    return this.#reported;
  }

  code(path: string, target: string): PassCode[] {
    if (!/^(glsl|hlsl|msl|wgsl)\b/.test(target))
      throw failure("bad-target", `'${target}' is not GLSL, HLSL, MSL or WGSL`);
    const module = this.#module;
    return calling(module, (call) => {
      const compiled = call.out(
        (out) => module._halation_load(this.#context, call.text(path), call.text(target), 0, 0, out),
        (handle) => module._halation_compiled_free(handle),
      );
      const textOf = (stage: Pointer): string => module.UTF8ToString(read(module, "stage", stage).code);
      // The last program is the built-in copy.
      return Array.from({ length: module._halation_compiled_program_count(compiled) - 1 }, (_, pass) => {
        const { vertex, fragment } = read(module, "program", module._halation_compiled_program(compiled, pass));
        return { vertex: textOf(vertex), fragment: textOf(fragment) };
      });
    });
  }

  save(path: string, values: Values): string {
    const module = this.#module;
    return calling(module, (call) => {
      const preset = this.#open(call, path);
      for (const [name, value] of Object.entries(values))
        call.check(module._halation_preset_set_parameter(preset, call.text(name), value));
      const beside = call.text(`${path}.tuned.slangp`);
      const text = call.out(
        (out) => module._halation_preset_save_text(this.#context, preset, beside, 0, out),
        (handle) => module._halation_text_free(handle),
      );
      return read(module, "text", text).data;
    });
  }

  parameters(path: string): Record<string, number> {
    const module = this.#module;
    return calling(module, (call) => {
      const preset = this.#open(call, path);
      const parameters = Array.from({ length: module._halation_preset_parameter_count(preset) }, (_, index) =>
        read(module, "parameter", module._halation_preset_parameter(preset, index)),
      );
      return Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
    });
  }

  dependencies(path: string): string[] {
    const module = this.#module;
    return calling(module, (call) =>
      call.strings((out) => module._halation_preset_dependencies(this.#open(call, path), out)),
    );
  }

  statistics(): Statistics {
    const module = this.#module;
    return calling(module, (call) => {
      const struct = call.struct("statistics", {});
      call.check(module._halation_context_statistics(this.#context, struct));
      const counts = read(module, "statistics", struct);
      return {
        cacheHits: counts.cache_hits,
        cacheMisses: counts.cache_misses,
        shadersCompiled: counts.shaders_compiled,
      };
    });
  }

  #open(call: Call, path: string): Pointer {
    return call.out(
      (out) => this.#module._halation_preset_open(this.#context, call.text(path), 0, out),
      (handle) => this.#module._halation_preset_free(handle),
    );
  }

  #batch(call: Call, path: string, targets: readonly string[], more: Partial<Fields<"batch">> = {}): Pointer {
    this.#reported = [];
    return call.struct("batch", {
      paths: call.words([call.text(path)]),
      path_count: 1,
      targets: call.words(targets.map((target) => call.text(target))),
      target_count: targets.length,
      report: this.#report,
      ...more,
    });
  }
}
