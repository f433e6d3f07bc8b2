import type { Module, Pointer } from "./module.js";

export interface PlayerModule extends Module {
  _halation_fit_viewport(frame: Pointer, fit: number, out: Pointer): Pointer;
  _halation_menu_at(menu: Pointer, index: number): Pointer;
  _halation_menu_count(menu: Pointer): number;
  _halation_menu_free(menu: Pointer): void;
  _halation_player_abandon(player: Pointer): void;
  _halation_player_attach_gl(player: Pointer, device: Pointer): Pointer;
  _halation_player_cancel(player: Pointer): Pointer;
  _halation_player_create(context: Pointer, options: Pointer, out: Pointer): Pointer;
  _halation_player_detach(player: Pointer): void;
  _halation_player_draw_gl(player: Pointer, frame: Pointer, targets: Pointer): Pointer;
  _halation_player_error(player: Pointer): Pointer;
  _halation_player_load_preset(player: Pointer, preset: Pointer): Pointer;
  _halation_player_menu(player: Pointer, out: Pointer): Pointer;
  _halation_player_parameter(player: Pointer, name: Pointer, out: Pointer): Pointer;
  _halation_player_preset(player: Pointer, out: Pointer): Pointer;
  _halation_player_reset_parameters(player: Pointer): Pointer;
  _halation_player_set_parameter(player: Pointer, name: Pointer, value: number): Pointer;
  _halation_player_status(player: Pointer, out: Pointer): Pointer;
  _halation_player_unload(player: Pointer): Pointer;
  _halation_player_update(player: Pointer): Pointer;
  _halation_preset_open_pack(context: Pointer, bytes: Pointer, size: number, options: Pointer, out: Pointer): Pointer;
  _halation_preset_pass(preset: Pointer, index: number): Pointer;
  _halation_preset_pass_count(preset: Pointer): number;
}

export default function instantiate(): Promise<PlayerModule>;
