// Edits the files of the chosen preset, and marks their errors and warnings.
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView } from "codemirror";
import type { Diagnostic } from "halation";
import { attempt, byId, make, nameOf } from "./page.js";
import { textState } from "./text-view.js";
import type { Workspace } from "./workspace.js";

export class Editor {
  readonly #view = new EditorView({ parent: byId("editor", HTMLElement) });
  readonly #chooser = byId("file", HTMLSelectElement);
  readonly #revert = byId("revert", HTMLButtonElement);
  readonly #workspace: Workspace;
  readonly #onEdit: () => void;
  /** Each file that was left keeps its cursor and its undo history. */
  readonly #states = new Map<string, EditorState>();
  #paths: string[] = [];
  #path = "";
  #diagnostics: Diagnostic[] = [];

  constructor(workspace: Workspace, onEdit: () => void) {
    this.#workspace = workspace;
    this.#onEdit = onEdit;
    this.#chooser.addEventListener("change", () => attempt("show that file", this.open(this.#chooser.value)));
    this.#revert.addEventListener("click", () => attempt("revert that file", this.#revertFile()));
  }

  /** Drops what is shown, since the files themselves have been replaced. */
  reset(): void {
    this.#states.clear();
    this.#paths = [];
    this.#path = "";
    this.#view.setState(textState("No file", "", EditorState.readOnly.of(true)));
    this.#listFiles();
  }

  /** Lists a preset and its files. Within one preset, none leaves the list, and the open one stays open. */
  async offer(preset: string, paths: string[]): Promise<void> {
    const isSame = this.#paths[0] === preset;
    this.#paths = [...new Set([preset, ...(isSame ? this.#paths : []), ...paths])];
    if (!isSame && !this.#paths.includes(this.#path)) await this.open(preset);
    this.#listFiles();
  }

  async open(path: string, line = 0): Promise<void> {
    if (path !== this.#path) {
      const state = this.#states.get(path) ?? this.#stateOf(path, await this.#workspace.text(path));
      if (this.#path) this.#states.set(this.#path, this.#view.state);
      this.#path = path;
      this.#view.setState(state);
      this.#listFiles();
      this.mark(this.#diagnostics);
    }
    const { doc } = this.#view.state;
    if (line < 1 || line > doc.lines) return;
    this.#view.dispatch({ selection: { anchor: doc.line(line).from }, scrollIntoView: true });
    this.#view.focus();
  }

  mark(diagnostics: Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    const { state } = this.#view;
    const marks = diagnostics
      .filter(({ file, line }) => file === `/${this.#path}` && line >= 1 && line <= state.doc.lines)
      .map(({ severity, message, code, line }) => {
        const { from, to, text } = state.doc.line(line);
        return { from: from + text.length - text.trimStart().length, to, severity, message, source: code };
      });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  #stateOf(path: string, text: string): EditorState {
    const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      this.#workspace.edit(path, state.doc.sliceString(0, state.doc.length, lineEnd));
      this.#listFiles();
      this.#onEdit();
    });
    return textState(path, text, lintGutter(), listener);
  }

  // This is an edit too, so that it can be undone.
  async #revertFile(): Promise<void> {
    const path = this.#path;
    const insert = await this.#workspace.originalText(path);
    if (path !== this.#path) return;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
    this.#workspace.edit(path, undefined);
    this.#listFiles();
    this.#view.focus();
  }

  #listFiles(): void {
    const { edits } = this.#workspace;
    const options = [...new Set([...this.#paths, this.#path])]
      .filter(Boolean)
      .map((value) => make("option", { value }, `${nameOf(value)}${edits.has(value) ? " (edited)" : ""} — ${value}`));
    this.#chooser.replaceChildren(...options);
    this.#chooser.value = this.#path;
    this.#revert.disabled = !edits.has(this.#path);
  }
}
