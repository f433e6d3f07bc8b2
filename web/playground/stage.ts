// The picture: its size, the zoom, the split, and the loop that draws it.
import type { Frame, Player, PresetSource, Size } from "halation";
import { byId, messageOf } from "./page.js";
import type { Scene } from "./scenes.js";
import { Split } from "./split.js";
import type { Thumbnails } from "./thumbnails.js";

/** A chain that has no history moves its feedback on for this many paused frames, as if the scene were running. */
const FRAMES_TO_SETTLE = 120;

export class Stage {
  readonly #window = byId("window", HTMLElement);
  readonly #picture = byId("picture", HTMLElement);
  readonly #after = byId("after", HTMLCanvasElement);
  readonly #before = byId("before", HTMLCanvasElement);
  readonly #pause = byId("pause", HTMLButtonElement);
  readonly #compare = byId("compare", HTMLButtonElement);
  readonly #split = new Split();
  readonly #viewport = byId("viewport", HTMLSelectElement);
  readonly #zoom = byId("zoom", HTMLSelectElement);
  readonly #rows = byId("rows", HTMLSelectElement);
  readonly #player: Player<PresetSource> | undefined;
  readonly #thumbnails: Thumbnails;
  readonly #onFault: (message: string) => void;
  #scene: Scene;
  /** The frames that are still to be drawn, even if the scene is paused. */
  #framesDue = 1;
  #hasOldHistory = false;
  #isShaded = false;
  #fault = "";

  /** With no player, the scene is shown as it is. `onFault` is told why frames fail, and then "" once they work. */
  constructor(
    player: Player<PresetSource> | undefined,
    scene: Scene,
    thumbnails: Thumbnails,
    onFault: (message: string) => void,
  ) {
    this.#player = player;
    this.#scene = scene;
    this.#thumbnails = thumbnails;
    this.#onFault = onFault;
    this.#pause.ariaPressed = String(matchMedia("(prefers-reduced-motion: reduce)").matches);
    for (const button of [this.#pause, this.#compare]) {
      button.addEventListener("click", () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        this.#scene.setPaused?.(this.#isPaused);
        this.#layOut();
      });
    }
    for (const control of [this.#viewport, this.#zoom]) control.addEventListener("input", () => this.#layOut());
    this.#rows.addEventListener("input", () => this.#startOver());
    new ResizeObserver(() => this.#layOut()).observe(this.#window, { box: "border-box" });
    this.#after.addEventListener("webglcontextrestored", () => this.settle());
    this.#tick();
  }

  show(scene: Scene): void {
    this.#scene.close?.();
    this.#scene = scene;
    scene.setPaused?.(this.#isPaused);
    this.#layOut();
    this.#startOver();
  }

  /** Draws a preset's first frame. It throws if that fails and the player goes back to the earlier preset. */
  tryPreset(): void {
    const fault = this.#draw(this.#isPaused);
    if (fault instanceof Error && !this.#draw(this.#isPaused)) throw fault;
  }

  /** Starts on another preset, whose faults are reported afresh. */
  restart(): void {
    if (this.#fault) this.#onFault((this.#fault = ""));
    this.settle();
  }

  /** Has a paused picture drawn until its feedback has built up. */
  settle(): void {
    this.#framesDue = FRAMES_TO_SETTLE;
  }

  /** Leaves the GPU to a preset that is loading, rather than settle a paused picture that is about to go. */
  stopSettling(): void {
    this.#framesDue = Math.min(this.#framesDue, 1);
  }

  /** Has the picture drawn again, even if it is paused. */
  redraw(): void {
    this.#framesDue ||= 1;
  }

  screenshot(): Promise<Blob> {
    // The browser keeps a WebGL picture only until the end of the task that drew it.
    this.#draw(true);
    return new Promise((resolve, reject) => {
      if (!this.#isShaded) throw new Error("there is no shaded picture");
      this.#after.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the browser cannot encode it"))));
    });
  }

  get #isPaused(): boolean {
    return this.#pause.ariaPressed === "true";
  }

  /** The input has become another picture, which must not be mixed with the last. */
  #startOver(): void {
    this.#hasOldHistory = true;
    this.settle();
  }

  #layOut(): void {
    const box = this.#window;
    const room = { width: box.offsetWidth * devicePixelRatio, height: box.offsetHeight * devicePixelRatio };
    const toFit = ({ width, height }: Size): number => Math.min(room.width / width, room.height / height);
    const scene = this.#scene;
    const [width = 1, height = 1] = this.#viewport.value
      ? this.#viewport.value.split("x").map(Number)
      : [scene.width, scene.height].map((side) => Math.max(Math.floor(side * toFit(scene)), 1));
    if (this.#after.width !== width || this.#after.height !== height) {
      Object.assign(this.#after, { width, height });
      this.settle();
    }

    // A zoom counts the screen's own pixels, and keeps the middle of the view where it is.
    const zoom = Number(this.#zoom.value);
    const scale = (zoom || Math.min(toFit({ width, height }), 1)) / devicePixelRatio;
    const middleX = (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth;
    const middleY = (box.scrollTop + box.clientHeight / 2) / box.scrollHeight;
    const { style, classList } = this.#picture;
    style.width = `${String(width * scale)}px`;
    style.height = `${String(height * scale)}px`;
    classList.toggle("zoomed", zoom > 0);
    box.scrollTo(middleX * box.scrollWidth - box.clientWidth / 2, middleY * box.scrollHeight - box.clientHeight / 2);
    this.#split.isOn = this.#compare.ariaPressed === "true";
    this.#split.place();
    this.redraw();
  }

  #tick(): void {
    requestAnimationFrame(() => this.#tick());
    if (this.#isPaused && this.#framesDue === 0) return;
    if (!this.#isPaused) this.#scene.advance?.();
    this.#draw(this.#isPaused);
    this.#framesDue = this.#isShaded ? Math.max(this.#framesDue - 1, 0) : 0;
    const isLast = this.#isPaused && this.#framesDue === 0;
    if (this.#isShaded && (isLast || this.#thumbnails.isDue())) {
      // They are drawn in a corner of the canvas, so the frame is then drawn again.
      this.#thumbnails.update((frame) => this.#player?.draw(this.#scene.source, frame), this.#after);
      this.#draw(true);
    }
  }

  /** Returns what the player threw, if anything. */
  #draw(paused: boolean): unknown {
    const { source, width, height } = this.#scene;
    const rows = Number(this.#rows.value);
    const frame: Frame = {
      paused,
      nativeSize: { width: Math.round((width * rows) / height), height: rows },
      clearHistory: this.#hasOldHistory,
    };
    // A viewport of the window's size already has the scene's shape.
    if (this.#viewport.value) frame.fit = "aspect";
    let fault: unknown;
    try {
      this.#isShaded = this.#player?.draw(source, frame) ?? false;
    } catch (cause) {
      this.#isShaded = false;
      fault = cause;
    }
    if (this.#isShaded) this.#hasOldHistory = false;
    const message = fault ? messageOf(fault) : "";
    if (message !== this.#fault) this.#onFault((this.#fault = message));

    this.#before.hidden = this.#isShaded && !this.#split.isOn;
    this.#picture.classList.toggle("split", this.#isShaded && this.#split.isOn);
    if (!this.#before.hidden) Object.assign(this.#before, { width, height }).getContext("2d")?.drawImage(source, 0, 0);
    return fault;
  }
}
