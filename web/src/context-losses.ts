import { failure } from "./errors.js";

/** A preset is given up after losing the context this often. The browser would soon block WebGL for the whole page. */
const MOST_LOSSES = 2;
/** A preset that has drawn this many frames was not the cause of an earlier loss. */
const FRAMES_TO_FORGIVE = 600;

/** Counts how often the context was lost under one preset. */
export class ContextLosses {
  #losses = 0;
  #framesSinceLoss = 0;

  countLoss(): void {
    ++this.#losses;
    this.#framesSinceLoss = 0;
  }

  countFrame(): void {
    if (++this.#framesSinceLoss === FRAMES_TO_FORGIVE) this.#losses = 0;
  }

  /** Throws if the preset has lost the context too often to be tried again. */
  check(): void {
    if (this.#losses < MOST_LOSSES) return;
    throw failure("gpu-error", "the browser has reset the GPU twice under this preset, which may be too heavy for it");
  }
}
