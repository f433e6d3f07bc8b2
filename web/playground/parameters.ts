// The sliders, under the headings that the preset's author gave them.
import type { MenuEntry } from "halation";
import { byId, make, matches, onClick } from "./page.js";
import { parameterRow } from "./parameter-row.js";

/** A long menu starts with its groups closed. */
const MOST_OPEN_ENTRIES = 40;

export class Parameters {
  readonly #filter = byId("filter", HTMLInputElement);
  readonly #onChange: (changes: MenuEntry[]) => void;
  #preset = "";
  #menu: MenuEntry[] = [];
  readonly #isOpen = new Map<string, boolean>();

  /** `onChange` is given the entries whose values the user has just set. */
  constructor(onChange: (changes: MenuEntry[]) => void) {
    this.#onChange = onChange;
    this.#filter.addEventListener("input", () => this.#fill());
    onClick("reset-all", () => {
      const changed = this.#menu.filter((entry) => entry.value !== entry.resetValue);
      for (const entry of changed) entry.value = entry.resetValue;
      onChange(changed);
      this.#fill();
    });
  }

  /** The search, the open groups and the scroll position last as long as the preset. */
  show(preset: string, menu: MenuEntry[]): void {
    if (preset !== this.#preset) {
      this.#filter.value = "";
      this.#isOpen.clear();
      byId("parameters", HTMLElement).scrollTop = 0;
    }
    this.#preset = preset;
    this.#menu = menu;
    this.#fill();
  }

  #fill(): void {
    const search = this.#filter.value.trim();
    const isFound = ({ kind, label, name, isUsed }: MenuEntry): boolean =>
      kind === "heading" ? label !== "" && search === "" : isUsed && matches(`${label} ${name}`, search);
    const membersOf = (group: string): MenuEntry[] =>
      this.#menu.filter((entry) => entry.group === group && (group || entry.kind !== "heading") && isFound(entry));
    const headings = this.#menu.filter((entry) => entry.kind === "heading" && !entry.group);
    const rows = [
      ...membersOf("").map((entry) => this.#row(entry)),
      ...headings.flatMap((heading) => this.#group(heading, membersOf(heading.name), search !== "")),
    ];
    const none = make("p", { className: "quiet" }, search ? "No parameter matches." : "This preset has no parameters.");
    byId("parameters", HTMLElement).replaceChildren(...(rows.length > 0 ? rows : [none]));
  }

  // A closed group has no rows, since a bezel has a thousand parameters.
  #group(heading: MenuEntry, members: MenuEntry[], isSearching: boolean): HTMLElement[] {
    if (members.length === 0) return [];
    const open = isSearching || (this.#isOpen.get(heading.name) ?? this.#menu.length <= MOST_OPEN_ENTRIES);
    const group = make("details", { open }, make("summary", {}, heading.label || heading.name));
    const addRows = (): void => {
      if (group.open && group.children.length === 1) group.append(...members.map((entry) => this.#row(entry)));
    };
    group.addEventListener("toggle", () => {
      if (!isSearching) this.#isOpen.set(heading.name, group.open);
      addRows();
    });
    addRows();
    return [group];
  }

  #row(entry: MenuEntry): HTMLElement {
    if (entry.kind === "heading") return make("p", { className: "quiet" }, entry.label || entry.name);
    return parameterRow(entry, () => this.#onChange([entry]));
  }
}
