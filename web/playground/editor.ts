// Edits the files of the chosen preset, and marks their errors and warnings.
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, EditorState, type StateEffect, Transaction } from "@codemirror/state";
import { EditorView } from "codemirror";
import type { Diagnostic } from "halation";
import { attempt, byId, make } from "./page.js";
import { nameOf } from "./paths.js";
import { textState } from "./text-view.js";
import type { Workspace } from "./workspace.js";

/** Returns the smallest single change from one text to another, so that the cursor and the view stay in place. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) ++start;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) ++end;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

export class Editor {
  readonly #view = new EditorView({ parent: byId("editor", HTMLElement) });
  readonly #chooser = byId("file", HTMLSelectElement);
  readonly #revert = byId("revert", HTMLButtonElement);
  readonly #question = byId("question", HTMLElement);
  readonly #workspace: Workspace;
  readonly #onEdit: () => void;
  /** Each file that was left keeps its cursor, its undo history and its scroll position. */
  readonly #left = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  #paths: string[] = [];
  #path = "";
  /** The open file's text as it was opened. */
  #original = "";
  #diagnostics: Diagnostic[] = [];

  constructor(workspace: Workspace, onEdit: () => void) {
    this.#workspace = workspace;
    this.#onEdit = onEdit;
    this.#chooser.addEventListener("change", () => attempt("show that file", this.open(this.#chooser.value)));
    this.#revert.addEventListener("click", () => this.#revertFile());
  }

  /** Drops what is shown, since the files themselves have been replaced. */
  reset(): void {
    this.#left.clear();
    this.#paths = [];
    this.#path = "";
    this.#view.setState(textState("No file", "", EditorState.readOnly.of(true)));
    this.#showControls();
  }

  /** Lists a preset and its files. Within one preset, none leaves the list, and the open one stays open. */
  async offer(preset: string, paths: string[]): Promise<void> {
    const isSame = this.#paths[0] === preset;
    this.#paths = [...new Set([preset, ...(isSame ? this.#paths : []), ...paths])];
    const staysOpen = isSame || this.#paths.includes(this.#path) || this.#workspace.hasConflict(this.#path);
    if (!staysOpen) await this.open(preset);
    this.#showControls();
  }

  async open(path: string, line = 0): Promise<void> {
    const { text: original } = await this.#workspace.original(path);
    if (path !== this.#path) {
      if (this.#path) this.#left.set(this.#path, { state: this.#view.state, scroll: this.#view.scrollSnapshot() });
      const left = this.#left.get(path);
      this.#path = path;
      this.#original = original;
      this.#view.setState(left?.state ?? this.#stateOf(path));
      this.#view.dispatch({ effects: left?.scroll ?? EditorView.scrollIntoView(0) });
      this.follow();
      this.mark(this.#diagnostics);
    }
    const { doc } = this.#view.state;
    if (line < 1 || line > doc.lines) return;
    this.#view.dispatch({ selection: { anchor: doc.line(line).from }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Takes in another tab's edit. Call it as soon as the workspace has that, or the next key would undo it. */
  follow(): void {
    const shown = this.#view.state.doc.toString();
    if (this.#path && shown !== this.#text) {
      const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
      this.#view.dispatch({ changes: changeBetween(shown, this.#text), annotations });
    }
    this.#showControls();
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

  get #text(): string {
    return this.#workspace.editOf(this.#path) ?? this.#original;
  }

  #stateOf(path: string): EditorState {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.every((each) => each.annotation(Transaction.remote))) return;
      this.#workspace.edit(path, state.doc.toString(), this.#original);
      this.#showControls();
      this.#onEdit();
    });
    return textState(path, this.#text, lintGutter(), listener);
  }

  // This is an edit too, so that it can be undone.
  #revertFile(): void {
    this.#view.dispatch({ changes: changeBetween(this.#text, this.#original) });
    this.#view.focus();
  }

  // A preset that fails cannot name its files, so every edited file is listed as well.
  #showControls(): void {
    const edited = new Set(this.#workspace.editedPaths);
    const options = [...new Set([...this.#paths, ...edited, this.#path])]
      .filter(Boolean)
      .map((value) => make("option", { value }, `${nameOf(value)}${edited.has(value) ? " (edited)" : ""} — ${value}`));
    this.#chooser.replaceChildren(...options);
    this.#chooser.value = this.#path;
    this.#revert.disabled = !edited.has(this.#path);
    this.#showQuestion();
  }

  #showQuestion(): void {
    const workspace = this.#workspace;
    const path = this.#path;
    if (workspace.hasConflict(path)) {
      this.#ask("Another tab changed this file at the same time. Which text do you want to keep?", {
        "Keep this tab's": () => workspace.keepOwnEdit(path),
        "Take the other tab's": () => attempt("read the other tab's text", workspace.takeOtherEdit(path)),
      });
    } else if (workspace.hidesChange(path, this.#original)) {
      this.#ask("This file has changed since you edited it, and your edit hides the change.", {
        "Keep my edit": () => {
          workspace.setBase(path, this.#original);
          this.#onEdit();
        },
        "Take the new file": () => this.#revertFile(),
      });
    } else {
      this.#question.hidden = true;
    }
  }

  #ask(text: string, answers: Record<string, () => void>): void {
    const buttons = Object.entries(answers).map(([label, answer]) => {
      const onclick = (): void => {
        answer();
        this.#showQuestion();
      };
      return make("button", { onclick }, label);
    });
    this.#question.replaceChildren(make("p", {}, text), ...buttons);
    this.#question.hidden = false;
  }
}
