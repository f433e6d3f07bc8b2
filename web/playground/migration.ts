// Brings the records of version 1.1 up to date. Each step can be repeated, should the page close halfway.
import type { Storage } from "./storage.js";
import { readTextFile, withPlainLineEnds } from "./text-file.js";

/** Version 1.1 kept one record for all of a preset's values. */
function splitValues(storage: Storage): void {
  for (const [key, values] of storage.all("values")) {
    for (const [name, value] of Object.entries(values as Record<string, number>))
      storage.set(["value", key[1] ?? "", name], value);
    storage.set(key, undefined);
  }
}

/** Version 1.1 read every file as UTF-8. Each line that the user left alone gets its other characters back. */
function repaired(edit: string, misread: string, original: string): string {
  const originalLines = original.split("\n");
  const repairs = new Map(misread.split("\n").map((line, index) => [line, originalLines[index]]));
  return edit
    .split("\n")
    .map((line) => (line.includes("\uFFFD") ? (repairs.get(line) ?? line) : line))
    .join("\n");
}

/** An edit of version 1.1 has its file's line endings, and no record of the text that it was made from. */
async function addBases(storage: Storage, contentOf: (path: string) => Blob): Promise<void> {
  for (const [[, path = ""]] of storage.all("edit")) {
    if (storage.get(["base", path]) !== undefined) continue;
    const misread = withPlainLineEnds(await contentOf(path).text());
    const { text } = await readTextFile(contentOf(path));
    const edit = storage.get(["edit", path]);
    if (typeof edit !== "string") continue;
    storage.setUnlessChanged(["edit", path], repaired(withPlainLineEnds(edit), misread, text));
    storage.set(["base", path], text);
  }
}

/** `contentOf` gives a file as it was opened. */
export async function migrate(storage: Storage, contentOf: (path: string) => Blob): Promise<void> {
  splitValues(storage);
  await addBases(storage, contentOf);
}
