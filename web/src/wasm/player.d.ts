import type { Module, Pointer } from "./module.js";

export interface PlayerModule extends Module {
  _halation_chain_abandon(chain: Pointer): void;
  _halation_chain_create_gl(
    context: Pointer,
    compiled: Pointer,
    device: Pointer,
    options: Pointer,
    out: Pointer,
  ): Pointer;
  _halation_chain_draw_gl(chain: Pointer, frame: Pointer, targets: Pointer): Pointer;
  _halation_chain_free(chain: Pointer): void;
  _halation_chain_prepare(chain: Pointer, ready: Pointer): Pointer;
  _halation_chain_set_parameter(chain: Pointer, name: Pointer, value: number): Pointer;
  _halation_compile(context: Pointer, preset: Pointer, target: Pointer, options: Pointer, out: Pointer): Pointer;
  _halation_compiled_menu(compiled: Pointer, out: Pointer): Pointer;
  _halation_fit_viewport(frame: Pointer, fit: number, out: Pointer): Pointer;
  _halation_menu_at(menu: Pointer, index: number): Pointer;
  _halation_menu_count(menu: Pointer): number;
  _halation_menu_free(menu: Pointer): void;
  _halation_preset_open_pack(context: Pointer, bytes: Pointer, size: number, options: Pointer, out: Pointer): Pointer;
  _halation_preset_pass(preset: Pointer, index: number): Pointer;
  _halation_preset_pass_count(preset: Pointer): number;
}

export default function instantiate(): Promise<PlayerModule>;
