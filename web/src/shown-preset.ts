// Reads what a `halation_player` says about the preset that it shows.
import { calling, read } from "./wasm/calls.js";
import type { Pointer } from "./wasm/module.js";
import type { PlayerModule } from "./wasm/player.js";

const KINDS = ["heading", "switch", "integer", "number"] as const;

/** A parameter, as a settings menu shows it. See `halation_menu_entry` in halation.h. */
export interface MenuEntry {
  name: string;
  label: string;
  /** The name of the heading that it comes under, or "". */
  group: string;
  kind: (typeof KINDS)[number];
  value: number;
  /** The value that the preset came with. */
  resetValue: number;
  minimum: number;
  maximum: number;
  step: number;
  /** A pass reads it. */
  isUsed: boolean;
}

export interface Pass {
  /** Its shader's path, from the preset's folder. */
  path: string;
  /** Its alias, or "". */
  name: string;
}

/** Gives 0.05 for the 32-bit float nearest to that. With all its digits, a slider's steps would miss the maximum. */
function shortest(value: number): number {
  for (let digits = 1; digits <= 9; ++digits) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

export function menuOf(module: PlayerModule, player: Pointer): MenuEntry[] {
  return calling(module, (call) => {
    const menu = call.out(
      (out) => module._halation_player_menu(player, out),
      (handle) => module._halation_menu_free(handle),
    );
    return Array.from({ length: module._halation_menu_count(menu) }, (_, index) => {
      const entry = read(module, "menu_entry", module._halation_menu_at(menu, index));
      const { name, label, group, is_used: isUsed } = entry;
      const values = { value: shortest(entry.value), resetValue: shortest(entry.reset_value) };
      const range = { minimum: shortest(entry.minimum), maximum: shortest(entry.maximum), step: shortest(entry.step) };
      return { name, label, group, kind: KINDS[entry.kind] ?? "number", ...values, ...range, isUsed };
    });
  });
}

/** The player must have a preset. */
export function passesOf(module: PlayerModule, player: Pointer): Pass[] {
  return calling(module, (call) => {
    const preset = call.out(
      (out) => module._halation_player_preset(player, out),
      (handle) => module._halation_preset_free(handle),
    );
    return Array.from({ length: module._halation_preset_pass_count(preset) }, (_, index) => {
      const { path, name } = read(module, "pass", module._halation_preset_pass(preset, index));
      return { path, name };
    });
  });
}
