// Ties the page's parts together: it compiles the chosen preset, and shows what comes of that.
import type { Compiler, Diagnostic, MenuEntry, Player, PresetSource } from "halation";
import { CodeView } from "./code-view.js";
import { setUpDownloads } from "./downloads.js";
import { Editor } from "./editor.js";
import { type Opened, onOpen } from "./opening.js";
import { attempt, byId, notify, onClick } from "./page.js";
import { Parameters } from "./parameters.js";
import { isPreset, isSource, isTexture, nameOf, stemOf } from "./paths.js";
import { place } from "./placement.js";
import { PresetList } from "./preset-list.js";
import {
  MISSING_FILE_ADVICE,
  diagnosticsOf,
  firstError,
  hiddenChangeWarning,
  sentenceOf,
  showProblems,
} from "./problems.js";
import { type Scene, mediaAmong, sceneOf } from "./scenes.js";
import { Stage } from "./stage.js";
import { type Tab, setUpTabs } from "./tabs.js";
import { Thumbnails } from "./thumbnails.js";
import type { Change, Workspace } from "./workspace.js";

const MILLISECONDS_AFTER_TYPING = 250;
/** No more of a folder's presets than these are tried, in the search for one that loads. */
const MOST_PRESETS_TO_TRY = 100;

function setStatus(text: string, hasFailed = false): void {
  Object.assign(byId("status", HTMLElement), { textContent: text, className: hasFailed ? "failed" : "" });
}

export class Playground {
  readonly #workspace: Workspace;
  readonly #compiler: Compiler;
  readonly #player: Player<PresetSource> | undefined;
  readonly #defaultScene: Scene;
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
  #error: Diagnostic | undefined;
  #changes = 0;
  #isBuilding = false;
  #typing: number | undefined;

  /** With no player, presets are still compiled and checked. */
  constructor(workspace: Workspace, compiler: Compiler, player: Player<PresetSource> | undefined, scene: Scene) {
    this.#workspace = workspace;
    this.#compiler = compiler;
    this.#player = player;
    this.#defaultScene = scene;
    this.#stage = new Stage(player, scene, this.#thumbnails, (fault) => notify(fault && `Cannot draw: ${fault}`));
    this.#editor = new Editor(workspace, () => this.#rebuildSoon());
    this.#code = new CodeView(compiler);
    this.#openTab = setUpTabs(() => this.#code.update());
    setUpDownloads(workspace, compiler, async () => ({
      name: `${stemOf(this.#shown)}.png`,
      content: await this.#stage.screenshot(),
    }));
    onOpen((openings) => this.#open(openings));
    onClick("forget", () => {
      if (!confirm("Forget the files and the picture that you opened here, with all your edits and values?")) return;
      this.#leavePreset();
      attempt("forget them", workspace.forget());
      this.#showKeptScene();
      this.#showFiles();
    });
    workspace.onChange = (changes) => this.#followOtherTab(changes);
    this.#showKeptScene();
    this.#showFiles();
    this.#showConflict();
  }

  #showFiles(): void {
    this.#editor.reset();
    this.#list.show(this.#workspace.presets, this.#workspace.preset);
    this.#rebuild();
  }

  #showKeptScene(): void {
    const show = async (kept: Blob | undefined): Promise<void> =>
      this.#stage.show(kept ? await sceneOf(kept) : this.#defaultScene);
    attempt("bring back your picture", show(this.#workspace.scene));
  }

  #followOtherTab(changes: Set<Change>): void {
    if (changes.has("files")) this.#showFiles();
    if (changes.has("edits")) {
      this.#editor.follow();
      this.#showConflict();
      this.#rebuildSoon();
    }
    if (changes.has("values")) this.#showValues();
    // Each tab keeps its own picture until that is forgotten.
    if (changes.has("scene") && !this.#workspace.scene) this.#showKeptScene();
  }

  /** The editor asks the user about each conflict. */
  #showConflict(): void {
    const [path] = this.#workspace.conflictingPaths;
    if (path) this.#showFile(path);
  }

  /** Drops what was true only of the chosen preset. */
  #leavePreset(): void {
    notify("");
    this.#used = [];
    this.#error = undefined;
  }

  #choose(path: string): void {
    this.#leavePreset();
    this.#workspace.preset = path;
    this.#rebuild();
  }

  async #open(openings: Opened[]): Promise<void> {
    notify("");
    const added = new Set<string>();
    let media: Blob | undefined;
    for (const opened of openings) {
      const { files, project } = await place(opened, this.#workspace);
      if ([...files.keys()].some((path) => isSource(path) || this.#isWanted(path))) {
        await this.#workspace.add(files, project);
        for (const path of files.keys()) added.add(path);
      } else {
        media ??= mediaAmong(files);
      }
    }
    if (added.size === 0 && !media) throw new Error("it holds no preset, shader, picture or video");
    if (added.size > 0) await this.#showAdded(added);
    if (media) {
      this.#stage.show(await sceneOf(media));
      await this.#workspace.keepScene(media);
    }
  }

  /** Returns whether the chosen preset reads this file or misses it, in which case a picture is its texture. */
  #isWanted(path: string): boolean {
    const error = this.#error;
    return this.#used.includes(path) || (error?.code === "file-not-found" && error.message.includes(`/${path}'`));
  }

  async #showAdded(added: Set<string>): Promise<void> {
    const workspace = this.#workspace;
    // A shader is shown on its own only if it came with no preset. The chosen preset stays if it uses what came.
    const listed = workspace.presets.filter((path) => added.has(path));
    const presets = listed.some(isPreset) ? listed.filter(isPreset) : listed;
    const [first] = presets;
    if (first && !presets.some((path) => this.#isWanted(path)) && !added.has(workspace.preset)) {
      workspace.preset = (presets.length > 1 ? await this.#firstThatLoads(presets) : undefined) ?? first;
    }
    this.#showFiles();
    const hidden = (await this.#hidingEdits()).filter((path) => added.has(path));
    if (hidden.length > 0)
      notify(`Your edits hide changes to ${hidden.join(", ")}. Choose in the editor which text to keep.`, "advice");
  }

  /** Tells the user if a preset is passed over for a missing file. */
  async #firstThatLoads(presets: string[]): Promise<string | undefined> {
    setStatus("Looking for a preset that loads…");
    const files = await this.#workspace.files();
    let advice = "";
    for (const path of presets.slice(0, MOST_PRESETS_TO_TRY)) {
      const error = firstError(await this.#compiler.check({ files, path }).catch(diagnosticsOf));
      if (!error) {
        if (advice) notify(advice, "advice");
        return path;
      }
      if (error.code === "file-not-found")
        advice ||= `Some presets need more files. ${nameOf(path)}: ${sentenceOf(error)} ${MISSING_FILE_ADVICE}`;
    }
    return undefined;
  }

  async #hidingEdits(): Promise<string[]> {
    const workspace = this.#workspace;
    const paths: string[] = [];
    for (const path of workspace.editedPaths)
      if (workspace.hidesChange(path, (await workspace.original(path)).text)) paths.push(path);
    return paths;
  }

  #setValues(changes: MenuEntry[]): void {
    for (const { name, value, resetValue } of changes) {
      this.#player?.setParameter(name, value);
      this.#workspace.setValue(this.#shown, name, value === resetValue ? undefined : value);
    }
    this.#stage.redraw();
  }

  /** Gives the player and the sliders the values that are kept for the shown preset. */
  #showValues(): void {
    const player = this.#player;
    if (!player || !this.#shown) return;
    const values = new Map(Object.entries(this.#workspace.valuesOf(this.#shown)));
    for (const { name, value, resetValue } of player.menu()) {
      const wanted = values.get(name) ?? resetValue;
      if (wanted !== value) player.setParameter(name, wanted);
    }
    this.#parameters.show(this.#shown, player.menu());
    this.#stage.redraw();
  }

  #showCode(pass: number): void {
    this.#openTab("code");
    this.#code.choose(pass);
  }

  #showFile(path: string, line = 0): void {
    if (!this.#workspace.paths.has(path)) return;
    this.#openTab("editor");
    attempt("show that file", this.#editor.open(path, line));
  }

  #rebuildSoon(): void {
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#rebuild(), MILLISECONDS_AFTER_TYPING);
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
    const path = this.#workspace.preset;
    const name = nameOf(path);
    setStatus(`Compiling ${name}…`);
    this.#stage.stopSettling();
    const preset = { path, files: await this.#workspace.files() };
    const loading = this.#load(preset).then(() => [], diagnosticsOf);
    const found = await this.#compiler.check(preset).catch(diagnosticsOf);
    const used = await this.#compiler.dependencies(preset).catch((): string[] => []);
    this.#used = [...used, ...found.map(({ file }) => file)].map((file) => file.slice(1));
    const error = (this.#error = firstError(found));
    if (change !== this.#changes) return;
    await this.#editor.offer(
      path,
      this.#used.filter((file) => preset.files.has(file) && !isTexture(file)),
    );
    found.push(...(await this.#hidingEdits()).map(hiddenChangeWarning));
    this.#showProblems(found);

    const conclude = ([refusal]: Diagnostic[]): void => {
      if (change !== this.#changes) return;
      // The GPU's driver may refuse what the compiler took.
      if (refusal && !error) this.#showProblems([refusal, ...found]);
      const failure = this.#player ? refusal : error;
      if (!failure) {
        setStatus(`${name} is ready.`);
        return;
      }
      this.#stage.settle();
      const kept = this.#shown && `${nameOf(this.#shown)}, as it last loaded`;
      byId("shown", HTMLElement).textContent = kept;
      setStatus(`${name} does not load: ${sentenceOf(failure)}${kept && ` The picture is of ${kept}.`}`, true);
    };
    void loading.then(conclude);
  }

  async #load(preset: PresetSource & { path: string }): Promise<void> {
    const player = this.#player;
    if (!player) return;
    await player.load(preset);
    this.#stage.tryPreset();
    this.#shown = preset.path;
    byId("shown", HTMLElement).textContent = nameOf(preset.path);
    this.#showValues();
    this.#thumbnails.show(player.passes());
    this.#code.show(preset, player.passes());
    this.#stage.restart();
  }

  #showProblems(diagnostics: Diagnostic[]): void {
    this.#editor.mark(diagnostics);
    showProblems(diagnostics, (path, line) => this.#showFile(path, line));
  }
}
