// The line between before and after. Its place is a share of what is in view, so a zoom cannot put it out of reach.
import { byId } from "./page.js";

export class Split {
  readonly #window = byId("window", HTMLElement);
  readonly #picture = byId("picture", HTMLElement);
  readonly #line = byId("split-line", HTMLElement);
  readonly #slider = byId("split", HTMLInputElement);

  constructor() {
    this.#slider.addEventListener("input", () => this.place());
    this.#window.addEventListener("scroll", () => this.place());
    this.#line.onpointerdown = (event) => {
      event.preventDefault();
      this.#line.setPointerCapture(event.pointerId);
    };
    this.#line.onpointermove = ({ pointerId, clientX }) => {
      if (!this.#line.hasPointerCapture(pointerId)) return;
      const { left, width } = this.#visible();
      this.#slider.valueAsNumber = (100 * (clientX - left)) / width;
      this.place();
    };
  }

  get isOn(): boolean {
    return !this.#slider.hidden;
  }

  set isOn(isOn: boolean) {
    this.#slider.hidden = this.#line.hidden = !isOn;
  }

  place(): void {
    const { left, width } = this.#visible();
    const x = left + ((width - 1) * this.#slider.valueAsNumber) / 100 - this.#picture.getBoundingClientRect().left;
    this.#picture.style.setProperty("--split", `${String(x)}px`);
  }

  /** Returns the columns of the screen that show the picture. */
  #visible(): { left: number; width: number } {
    const picture = this.#picture.getBoundingClientRect();
    const viewLeft = this.#window.getBoundingClientRect().left + this.#window.clientLeft;
    const left = Math.max(picture.left, viewLeft);
    return { left, width: Math.min(picture.right, viewLeft + this.#window.clientWidth) - left };
  }
}
