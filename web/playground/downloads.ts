import { zipSync } from "fflate";
import type { Compiler } from "halation";
import { attempt, make, onClick } from "./page.js";
import { folderOf, stemOf } from "./paths.js";
import type { Values, Workspace } from "./workspace.js";

const PACK_TARGETS = ["spirv", "glsl:330", "glsl:300es", "hlsl", "msl"];

/** The browser reads a download's bytes after the click, and does not say when it has finished. */
const MILLISECONDS_TO_KEEP = 60_000;

interface Preset {
  files: Map<string, Blob>;
  path: string;
}

export interface Download {
  name: string;
  content: BlobPart;
}

function save({ name, content }: Download): void {
  // With a type of text, a browser would add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_KEEP);
}

async function zipOf(files: [string, Blob][]): Promise<Uint8Array<ArrayBuffer>> {
  const entries = await Promise.all(
    files.map(async ([path, content]) => [path, new Uint8Array(await content.arrayBuffer())] as const),
  );
  return zipSync(Object.fromEntries(entries));
}

export function setUpDownloads(workspace: Workspace, compiler: Compiler, screenshot: () => Promise<Download>): void {
  // The player's menu cannot serve, since the preset may not have reached the player yet.
  const valuesOf = async (preset: Preset): Promise<Values> => {
    const parameters = await compiler.parameters(preset);
    const values = Object.entries(workspace.valuesOf(preset.path));
    return Object.fromEntries(values.filter(([name]) => Object.hasOwn(parameters, name)));
  };

  /** Gives files the paths that they were opened with. */
  const asOpened = (preset: Preset, files: [string, Blob][]): [string, Blob][] => {
    const { folder } = workspace.projectOf(preset.path);
    return files.every(([path]) => path.startsWith(folder))
      ? files.map(([path, content]) => [path.slice(folder.length), content])
      : files;
  };

  const edits = (preset: Preset): Promise<BlobPart> => {
    const { folder } = workspace.projectOf(preset.path);
    const paths = workspace.editedPaths.filter((path) => workspace.projectOf(path).folder === folder);
    if (paths.length === 0) throw new Error("no file has been edited");
    return zipOf(
      asOpened(
        preset,
        [...preset.files].filter(([path]) => paths.includes(path)),
      ),
    );
  };

  const allFiles = async (preset: Preset): Promise<BlobPart> => {
    const used = new Set(await compiler.dependencies(preset));
    const files = [...preset.files].filter(([path]) => used.has(`/${path}`));
    const values = await valuesOf(preset);
    if (Object.keys(values).length > 0) {
      const path = `${folderOf(preset.path)}${stemOf(preset.path)}-tuned.slangp`;
      files.push([path, new Blob([await compiler.save(preset, values)])]);
    }
    return zipOf(asOpened(preset, files));
  };

  const offer = (id: string, what: string, ending: string, contentOf: (preset: Preset) => Promise<BlobPart>): void => {
    const download = async (path: string): Promise<void> =>
      save({ name: stemOf(path) + ending, content: await contentOf({ path, files: await workspace.files() }) });
    onClick(id, () => attempt(`download ${what}`, download(workspace.preset)));
  };
  offer("save-preset", "the preset", "-tuned.slangp", async (preset) => compiler.save(preset, await valuesOf(preset)));
  offer("save-edits", "the edits", "-edits.zip", edits);
  offer("save-all", "the preset's files", ".zip", allFiles);
  offer("save-pack", "the pack", ".halpack", async (preset) =>
    compiler.pack(preset, { targets: PACK_TARGETS, values: await valuesOf(preset) }),
  );
  onClick("save-screenshot", () => attempt("download the screenshot", screenshot().then(save)));
}
