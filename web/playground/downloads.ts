import { zipSync } from "fflate";
import type { Compiler, PresetSource } from "halation";
import { attempt, make, onClick, stemOf } from "./page.js";
import type { Stage } from "./stage.js";
import type { Workspace } from "./workspace.js";

const PACK_TARGETS = ["spirv", "glsl:330", "glsl:300es", "hlsl", "msl"];

/** The browser reads a download's bytes after the click, and does not say when it has finished. */
const MILLISECONDS_TO_KEEP = 60_000;

export function setUpDownloads(
  workspace: Workspace,
  compiler: Compiler,
  stage: Stage,
  values: () => Record<string, number>,
): void {
  const offer = (
    what: string,
    ending: string,
    content: (preset: PresetSource) => Promise<BlobPart> | BlobPart,
  ): void => {
    const download = async (): Promise<void> => {
      const name = stemOf(workspace.preset) + ending;
      const bytes = await content({ files: workspace.files, path: workspace.preset });
      // With a type of text, a browser would add ".txt" to the name.
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      make("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_KEEP);
    };
    onClick(`save-${what}`, () => attempt(`download the ${what}`, download()));
  };
  offer("preset", "-tuned.slangp", (preset) => compiler.save(preset, values()));
  offer("pack", ".halpack", (preset) => compiler.pack(preset, { targets: PACK_TARGETS, values: values() }));
  offer("screenshot", ".png", () => stage.screenshot());
  offer("edits", "-edits.zip", () => {
    if (workspace.edits.size === 0) throw new Error("no file has been edited");
    return zipSync(
      Object.fromEntries([...workspace.edits].map(([path, text]) => [path, new TextEncoder().encode(text)])),
    );
  });
}
