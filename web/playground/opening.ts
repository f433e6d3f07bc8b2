// Gathers the files that the user drops or chooses, with their paths. Zips are unpacked.
import { unzipSync } from "fflate";
import { attempt, byId, messageOf, onClick } from "./page.js";

/** The files of one zip, or all the others that were opened at once. */
export interface Opened {
  files: Map<string, Blob>;
  /** The zip's name, or "". */
  zip: string;
}

const MOST_UNPACKED_BYTES = 1 << 30;

/** Leaves out a repository's own files, and what macOS adds to a zip. */
function isWanted(path: string): boolean {
  return !/(^|\/)(\.|__MACOSX\/)|\/$/.test(path);
}

export async function unzip(zip: Blob): Promise<Map<string, Blob>> {
  let bytes = 0;
  const entries = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
    filter: ({ name, originalSize }) => {
      bytes += originalSize;
      if (bytes > MOST_UNPACKED_BYTES) throw new Error("it unpacks to more than 1 GiB");
      return isWanted(name);
    },
  });
  return new Map(Object.entries(entries).map(([path, content]) => [path.replaceAll("\\", "/"), new Blob([content])]));
}

async function filesBelow(entry: FileSystemEntry): Promise<[string, Blob][]> {
  const path = entry.fullPath.slice(1);
  if (!isWanted(path)) return [];
  if (entry.isFile) return [[path, await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends))]];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: [string, Blob][] = [];
  for (;;) {
    // A folder is listed in batches, until one is empty.
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}

async function withZipsUnpacked(files: [string, Blob][]): Promise<Opened[]> {
  const loose = new Map<string, Blob>();
  const zips: Opened[] = [];
  for (const [path, file] of files) {
    if (!/^[^/]*\.zip$/i.test(path)) {
      if (isWanted(path)) loose.set(path, file);
      continue;
    }
    const unpacked = await unzip(file).catch((cause: unknown) => {
      throw new Error(`${path}: ${messageOf(cause)}`);
    });
    zips.push({ files: unpacked, zip: path });
  }
  return [{ files: loose, zip: "" }, ...zips];
}

export function onOpen(listener: (openings: Opened[]) => Promise<void>): void {
  const open = (files: Promise<[string, Blob][]>): void =>
    attempt("open that", files.then(withZipsUnpacked).then(listener));
  for (const kind of ["files", "folder"]) {
    const input = byId(`chosen-${kind}`, HTMLInputElement);
    onClick(`open-${kind}`, () => input.click());
    input.addEventListener("change", () => {
      open(Promise.resolve(Array.from(input.files ?? [], (file) => [file.webkitRelativePath || file.name, file])));
      input.value = "";
    });
  }
  // These listen on the way down, or the editor would paste a file that is dropped on it.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type !== "drop") return;
      const entries = Array.from(event.dataTransfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
      open(Promise.all(entries.map(filesBelow)).then((lists) => lists.flat()));
    };
    addEventListener(type, onDrag, { capture: true });
  }
}
