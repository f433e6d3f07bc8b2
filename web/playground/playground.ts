// Ties the page's parts together: it compiles the chosen preset, and shows what comes of that.
import {
  type Compiler,
  type Diagnostic,
  HalationError,
  type MenuEntry,
  type Player,
  type PresetSource,
} from "halation";
import { CodeView } from "./code-view.js";
import { setUpDownloads } from "./downloads.js";
import { Editor } from "./editor.js";
import { type Opened, onOpen } from "./opening.js";
import { attempt, byId, make, nameOf, notify, onClick } from "./page.js";
import { Parameters } from "./parameters.js";
import { PresetList, presetsAmong } from "./preset-list.js";
import { type Scene, sceneOf } from "./scenes.js";
import { Stage } from "./stage.js";
import { type Tab, setUpTabs } from "./tabs.js";
import { Thumbnails } from "./thumbnails.js";
import type { Workspace } from "./workspace.js";

const MILLISECONDS_AFTER_TYPING = 250;

function setStatus(text: string, hasFailed = false): void {
  Object.assign(byId("status", HTMLElement), { textContent: text, className: hasFailed ? "failed" : "" });
}

function diagnosticsOf(cause: unknown): Diagnostic[] {
  if (cause instanceof HalationError) return [cause.diagnostic];
  return [{ severity: "error", code: "internal-error", message: String(cause), file: "", line: 0, text: "" }];
}

export class Playground {
  readonly #workspace: Workspace;
  readonly #compiler: Compiler;
  readonly #player: Player<PresetSource> | undefined;
  readonly #list = new PresetList((path) => this.#choose(path));
  readonly #parameters = new Parameters((changes) => this.#setValues(changes));
  readonly #thumbnails = new Thumbnails((pass) => this.#showCode(pass));
  readonly #stage: Stage;
  readonly #editor: Editor;
  readonly #code: CodeView;
  readonly #openTab: (tab: Tab) => void;
  /** It is the preset that the picture and the sliders belong to, which is not the chosen one if that has failed. */
  #shown = "";
  /** These are the paths of the files that the chosen preset reads. */
  #used: string[] = [];
  #changes = 0;
  #isBuilding = false;
  #typing: number | undefined;

  /** With no player, presets are still compiled and checked. */
  constructor(workspace: Workspace, compiler: Compiler, player: Player<PresetSource> | undefined, scene: Scene) {
    this.#workspace = workspace;
    this.#compiler = compiler;
    this.#player = player;
    this.#stage = new Stage(player, scene, this.#thumbnails, (fault) => notify(fault && `Cannot draw: ${fault}`));
    this.#editor = new Editor(workspace, () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#rebuild(), MILLISECONDS_AFTER_TYPING);
    });
    this.#code = new CodeView(compiler);
    this.#openTab = setUpTabs(() => this.#code.update());
    setUpDownloads(workspace, compiler, this.#stage, () =>
      this.#shown === workspace.preset ? this.#valuesInUse() : {},
    );
    onOpen((opened) => this.#open(opened));
    onClick("forget", () => {
      if (!confirm("Forget the files that you opened here, with all your edits and values?")) return;
      attempt("forget them", workspace.forget());
      this.#showFiles();
    });
    this.#showFiles();
  }

  #showFiles(): void {
    this.#editor.reset();
    this.#list.show(presetsAmong(this.#workspace.files.keys()), this.#workspace.preset);
    this.#rebuild();
  }

  #choose(path: string): void {
    this.#workspace.preset = path;
    this.#rebuild();
  }

  async #open(opened: Opened): Promise<void> {
    notify("");
    const presets = presetsAmong(opened.keys());
    const media = [...opened].find(([path, { type }]) => !path.includes("/") && /^(image|video)\//.test(type));
    if (media && presets.length === 0) {
      this.#stage.show(await sceneOf(media[1]));
      return;
    }
    if (![...opened.keys()].some((path) => /\.(slangp?|inc|h|params)$/i.test(path)))
      throw new Error("it holds no preset, shader, picture or video");
    await this.#workspace.add(opened);
    // A shader is shown on its own only if it came with no preset, and the chosen one does not use it.
    const preset =
      presets.find((path) => /\.slangp$/i.test(path)) ?? presets.find((path) => !this.#used.includes(path));
    if (preset && !opened.has(this.#workspace.preset)) this.#workspace.preset = preset;
    this.#showFiles();
  }

  #setValues(changes: MenuEntry[]): void {
    const values = new Map(Object.entries(this.#workspace.valuesOf(this.#shown)));
    for (const { name, value, resetValue } of changes) {
      this.#player?.setParameter(name, value);
      if (value === resetValue) values.delete(name);
      else values.set(name, value);
    }
    this.#workspace.setValues(this.#shown, Object.fromEntries(values));
    this.#stage.redraw();
  }

  #showCode(pass: number): void {
    this.#openTab("code");
    this.#code.choose(pass);
  }

  // One build runs at a time, and the changes that come meanwhile share the next.
  #rebuild(): void {
    ++this.#changes;
    if (this.#isBuilding) return;
    const catchUp = async (): Promise<void> => {
      for (let built = 0; built !== this.#changes;) await this.#build((built = this.#changes));
    };
    this.#isBuilding = true;
    attempt(
      "compile",
      catchUp().finally(() => (this.#isBuilding = false)),
    );
  }

  // The files and their problems do not wait for the picture, which a lost GPU may hold up for good.
  async #build(change: number): Promise<void> {
    const preset = { files: this.#workspace.files, path: this.#workspace.preset };
    const name = nameOf(preset.path);
    setStatus(`Compiling ${name}…`);
    const loading = this.#load(preset).then(() => [], diagnosticsOf);
    const found = await this.#compiler.check(preset).catch(diagnosticsOf);
    const used = await this.#compiler.dependencies(preset).catch((): string[] => []);
    this.#used = [...used, ...found.map(({ file }) => file)].map((path) => path.slice(1));
    const texts = this.#used.filter((path) => preset.files.has(path) && !/\.(png|jpe?g|tga|bmp)$/i.test(path));
    if (change !== this.#changes) return;
    await this.#editor.offer(preset.path, texts);
    this.#showProblems(found);

    const conclude = ([refusal]: Diagnostic[]): void => {
      if (change !== this.#changes) return;
      const error = found.find(({ severity }) => severity === "error");
      // The GPU's driver may refuse what the compiler took.
      if (refusal && !error) this.#showProblems([refusal, ...found]);
      const failure = this.#player ? refusal : error;
      const kept = this.#shown ? " The last good picture stays." : "";
      const cause = failure?.message.replace(/[^.?]$/, "$&.");
      setStatus(cause ? `${name} does not load: ${cause}${kept}` : `${name} is ready.`, Boolean(failure));
    };
    void loading.then(conclude);
  }

  async #load(preset: PresetSource & { path: string }): Promise<void> {
    const player = this.#player;
    if (!player) return;
    await player.load(preset);
    this.#shown = preset.path;
    for (const [name, value] of Object.entries(this.#valuesInUse())) player.setParameter(name, value);
    this.#parameters.show(player.menu());
    this.#thumbnails.show(player.passes());
    this.#code.show(preset, player.passes());
    this.#stage.redraw();
  }

  /** The value of a parameter that an edit has removed is kept, since the edit may be undone. */
  #valuesInUse(): Record<string, number> {
    const names = new Set(this.#player?.menu().map(({ name }) => name));
    return Object.fromEntries(
      Object.entries(this.#workspace.valuesOf(this.#shown)).filter(([name]) => names.has(name)),
    );
  }

  #showProblems(diagnostics: Diagnostic[]): void {
    this.#editor.mark(diagnostics);
    const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
    const items = errorsFirst.map(({ severity, code, message, file, line }) => {
      const path = file.slice(1);
      const onclick = (): void => {
        if (!this.#workspace.files.has(path)) return;
        this.#openTab("editor");
        attempt("show that file", this.#editor.open(path, line));
      };
      const place = make(
        "span",
        { className: "quiet" },
        `${path}${line ? `:${String(line)}` : ""} · ${severity} · ${code}`,
      );
      return make("li", {}, make("button", { className: severity, onclick }, message, place));
    });
    byId("problems", HTMLElement).replaceChildren(...items);
  }
}
