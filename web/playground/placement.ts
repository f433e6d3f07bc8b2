// Decides where opened files go. Projects share one tree, so that "crt" finds "include" whenever that is opened. A
// project that would replace another's files gets a folder of its own instead, and so does not inherit their edits.
import type { Opened } from "./opening.js";
import { folderOf, isListed, isPreset, nameOf, resolved, stemOf } from "./paths.js";
import type { Project, Workspace } from "./workspace.js";

export interface Placed {
  /** The files, by their paths in the workspace. */
  files: Map<string, Blob>;
  project: Project;
}

/** The name of the page's own download of edits, with the number that a browser may add. */
const EDITS_ZIP = /-edits[ ()\d]*\.zip$/i;

/** Returns the presets that make these files a project. Without any, they are parts for the chosen one. */
function presetsOf({ files, zip }: Opened): string[] {
  if (EDITS_ZIP.test(zip)) return [];
  const presets = [...files.keys()].filter(isPreset);
  return presets.length > 0 || !zip ? presets : [...files.keys()].filter(isListed);
}

function folderOfProject(opened: Opened, presets: string[], workspace: Workspace): string {
  const taken = workspace.paths;
  const fits = (folder: string): boolean => {
    const replaced = [...opened.files.keys()].map((path) => folder + path).filter((path) => taken.has(path));
    const isNewerCopy =
      presets.some((path) => taken.has(folder + path)) &&
      (!opened.zip || replaced.every((path) => workspace.projectOf(path).zip === opened.zip));
    return replaced.length === 0 || isNewerCopy;
  };
  if (fits("")) return "";
  const name = stemOf(opened.zip || (presets[0] ?? ""));
  for (let copy = 1; ; ++copy) {
    const folder = copy === 1 ? `${name}/` : `${name} ${String(copy)}/`;
    if (fits(folder)) return folder;
  }
}

/** For presets that came alone, finds a preset beside which they find their bases and shaders. */
async function neighbourOf({ files }: Opened, workspace: Workspace): Promise<string | undefined> {
  if (![...files.keys()].every((path) => isPreset(path) && path === nameOf(path))) return undefined;
  const texts = await Promise.all([...files.values()].map((file) => file.text()));
  const named = [...texts.join("\n").matchAll(/^\s*(?:#reference\s|shader\d+\s*=)\s*(?:"([^"\n]*)"|(\S+))/gm)];
  const needed = named.map(([, quoted, bare]) => quoted ?? bare ?? "").filter((path) => !files.has(path));
  const paths = workspace.paths;
  const hasAll = (preset: string): boolean => needed.every((path) => paths.has(resolved(folderOf(preset), path)));
  return needed.length > 0 ? [workspace.preset, ...workspace.presets].find(hasAll) : undefined;
}

export async function place(opened: Opened, workspace: Workspace): Promise<Placed> {
  const into = (folder: string, project: Project): Placed => ({
    files: new Map([...opened.files].map(([path, content]) => [folder + path, content])),
    project,
  });
  const neighbour = await neighbourOf(opened, workspace);
  if (neighbour) return into(folderOf(neighbour), workspace.projectOf(neighbour));

  const presets = presetsOf(opened);
  if (presets.length === 0) {
    const project = workspace.projectOf(workspace.preset);
    return into(project.folder, project);
  }
  const folder = folderOfProject(opened, presets, workspace);
  return into(folder, { zip: opened.zip, folder });
}
