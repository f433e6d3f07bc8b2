// The chain, as a small picture of each pass.
import { type Frame, HalationError, type Pass } from "halation";
import { byId, make } from "./page.js";
import { stemOf } from "./paths.js";

const SIZE = { width: 96, height: 72 };
const MILLISECONDS_BETWEEN = 1000;

export function labelOf(pass: Pass, index: number): string {
  return `${String(index)} ${stemOf(pass.path)}`;
}

export class Thumbnails {
  readonly #onChoose: (pass: number) => void;
  #canvases: HTMLCanvasElement[] = [];
  #due = 0;

  constructor(onChoose: (pass: number) => void) {
    this.#onChoose = onChoose;
  }

  show(passes: Pass[]): void {
    this.#canvases = [];
    this.#due = 0;
    const items = passes.map((pass, index) => {
      const canvas = make("canvas", SIZE);
      this.#canvases.push(canvas);
      const title = pass.name ? `${pass.path} (${pass.name})` : pass.path;
      const label = make("span", {}, labelOf(pass, index));
      return make("li", {}, make("button", { title, onclick: () => this.#onChoose(index) }, canvas, label));
    });
    byId("passes", HTMLElement).replaceChildren(...items);
  }

  isDue(): boolean {
    return performance.now() >= this.#due;
  }

  /** Has `draw` put the passes side by side on `sheet`, and copies them. The GPU is waited for once a sheet. */
  update(draw: (frame: Frame) => void, sheet: HTMLCanvasElement): void {
    const width = Math.min(SIZE.width, sheet.width);
    const height = Math.min(SIZE.height, sheet.height);
    const columns = Math.floor(sheet.width / width);
    const perSheet = columns * Math.floor(sheet.height / height);
    for (let first = 0; first < this.#canvases.length; first += perSheet) {
      const copies = this.#canvases.slice(first, first + perSheet).map((canvas, place) => {
        const x = (place % columns) * width;
        const y = Math.floor(place / columns) * height;
        try {
          draw({ showPass: first + place, viewport: { x, y: sheet.height - height - y, width, height } });
        } catch (cause) {
          // A pass that holds integers has no colours to show.
          if (cause instanceof HalationError) return undefined;
          throw cause;
        }
        return () => canvas.getContext("2d")?.drawImage(sheet, x, y, width, height, 0, 0, SIZE.width, SIZE.height);
      });
      for (const copy of copies) copy?.();
    }
    this.#due = performance.now() + MILLISECONDS_BETWEEN;
  }
}
