// "halation": the player, with a compiler in a Web Worker that turns presets into packs for it.
import { Compiler, type PresetSource, addressOf } from "./compiler.js";
import { type PackSource, readPack } from "./pack-source.js";
import { Player, type PlayerOptions, loadModule } from "./player.js";

export { Compiler, type Files, type PackOptions, type PresetSource } from "./compiler.js";
export type * from "./packs.js";
export { HalationError } from "./errors.js";
export type { PassCode, Statistics } from "./worker/jobs.js";

let sharedCompiler: Compiler | undefined;

function isPreset(source: PresetSource | PackSource): source is PresetSource {
  if (typeof source === "object" && !(source instanceof URL)) return "files" in source;
  return /\.slangp?$/i.test(addressOf(source).pathname);
}

/**
 * Makes a player that loads presets and packs. An address is a preset's if it ends in ".slangp" or ".slang". Players
 * share one compiler unless they are given another.
 */
export async function createPlayer(
  gl: WebGL2RenderingContext,
  options: PlayerOptions & { compiler?: Compiler } = {},
): Promise<Player<PresetSource | PackSource>> {
  const compiler = (): Compiler => options.compiler ?? (sharedCompiler ??= new Compiler());
  return new Player(await loadModule(), gl, options, async (source, signal) =>
    isPreset(source) ? compiler().pack(source, { signal }) : readPack(source, signal),
  );
}
