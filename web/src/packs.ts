// "halation/packs": the player alone, for pages that only play.
import { type PackSource, readPack } from "./pack-source.js";
import { Player, type PlayerOptions, loadModule } from "./player.js";

export { type Diagnostic, HalationError } from "./errors.js";
export type { Frame, Rect, Size } from "./frame.js";
export type { PackSource } from "./pack-source.js";
export type { MenuEntry, Pass } from "./shown-preset.js";
export type { LoadOptions, Player, PlayerOptions } from "./player.js";
export type { Input, TextureInput } from "./webgl/input.js";

/** Makes a player that loads packs. */
export async function createPlayer(
  gl: WebGL2RenderingContext,
  options: PlayerOptions = {},
): Promise<Player<PackSource>> {
  return new Player(await loadModule(), gl, options, readPack);
}
