import { byId, make, matches, stemOf } from "./page.js";

/** A shader counts as a preset if it was opened on its own. */
export function presetsAmong(paths: Iterable<string>): string[] {
  return [...paths].filter((path) => /\.slangp$|^[^/]*\.slang$/i.test(path)).sort();
}

export class PresetList {
  readonly #search = byId("search", HTMLInputElement);
  readonly #list = byId("presets", HTMLSelectElement);
  #presets: string[] = [];
  #chosen = "";

  constructor(onChoose: (path: string) => void) {
    this.#search.addEventListener("input", () => this.#fill());
    this.#list.addEventListener("change", () => onChoose((this.#chosen = this.#list.value)));
  }

  show(presets: string[], chosen: string): void {
    this.#presets = presets;
    this.#chosen = chosen;
    this.#search.value = "";
    this.#fill();
  }

  #fill(): void {
    const found = this.#presets.filter((path) => matches(path, this.#search.value));
    const folders = new Map<string, HTMLOptGroupElement>();
    for (const path of found) {
      const label = path.slice(0, path.lastIndexOf("/") + 1) || "/";
      const folder = folders.get(label) ?? make("optgroup", { label, title: label });
      folders.set(label, folder);
      folder.append(make("option", { value: path, title: path }, stemOf(path)));
    }
    this.#list.replaceChildren(...folders.values());
    this.#list.value = this.#chosen;
    byId("preset-count", HTMLElement).textContent =
      `Showing ${String(found.length)} of ${String(this.#presets.length)}`;
  }
}
