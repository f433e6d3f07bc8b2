// Shows one pass's code as another graphics API gets it.
import { EditorState } from "@codemirror/state";
import { EditorView } from "codemirror";
import type { Compiler, Pass, PresetSource } from "halation";
import { byId, make, messageOf } from "./page.js";
import { textState } from "./text-view.js";
import { labelOf } from "./thumbnails.js";

export class CodeView {
  readonly #view = new EditorView({ parent: byId("code", HTMLElement) });
  readonly #pass = byId("code-pass", HTMLSelectElement);
  readonly #stage = byId("code-stage", HTMLSelectElement);
  readonly #language = byId("code-language", HTMLSelectElement);
  readonly #compiler: Compiler;
  #preset: PresetSource | undefined;
  #requests = 0;

  constructor(compiler: Compiler) {
    this.#compiler = compiler;
    for (const select of [this.#pass, this.#stage, this.#language])
      select.addEventListener("change", () => this.update());
  }

  show(preset: PresetSource, passes: Pass[]): void {
    this.#preset = preset;
    const chosen = Math.max(this.#pass.selectedIndex, 0);
    this.#pass.replaceChildren(...passes.map((pass, index) => make("option", {}, labelOf(pass, index))));
    this.choose(Math.min(chosen, passes.length - 1));
  }

  choose(pass: number): void {
    this.#pass.selectedIndex = pass;
    this.update();
  }

  /** It compiles only while its tab is open. */
  update(): void {
    if (!this.#preset || byId("code-panel", HTMLElement).hidden) return;
    const request = ++this.#requests;
    const stage = this.#stage.value === "vertex" ? "vertex" : "fragment";
    void this.#compiler
      .code(this.#preset, this.#language.value)
      .then(
        (passes) => passes[this.#pass.selectedIndex]?.[stage] ?? "",
        (cause: unknown) => `// There is no code in this language: ${messageOf(cause)}`,
      )
      .then((text) => {
        if (request === this.#requests)
          this.#view.setState(textState("Generated code", text, EditorState.readOnly.of(true)));
      });
  }
}
