import { autocompletion, completeAnyWord } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import { EditorState, type Extension } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, basicSetup } from "codemirror";

const SHADER = StreamLanguage.define(shader);
const PRESET = StreamLanguage.define(properties);
// The mode's own completions are the built-ins of an old GLSL, so the file's words are offered instead.
const COMMON = [basicSetup, oneDark, EditorView.lineWrapping, autocompletion({ override: [completeAnyWord] })];

/** Returns what CodeMirror needs to show a shader, or a preset if `name` is one's. */
export function textState(name: string, doc: string, ...more: Extension[]): EditorState {
  const label = EditorView.contentAttributes.of({ "aria-label": name });
  const language = /\.(slangp|params)$/i.test(name) ? PRESET : SHADER;
  return EditorState.create({ doc, extensions: [COMMON, language, label, ...more] });
}
