import { byId, make, matches } from "./page.js";
import { folderOf, stemOf } from "./paths.js";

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
      const label = folderOf(path) || "/";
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
