import { failure } from "./errors.js";
import type { Call } from "./wasm/calls.js";
import type { Pointer } from "./wasm/module.js";
import type { PlayerModule } from "./wasm/player.js";

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Size {
  x: number;
  y: number;
}

const FITS = { aspect: 0, "whole-rows": 1, "whole-multiples": 2 };

/** Describes one frame. `halation_frame` in halation.h says more about the fields that it shares. */
export interface Frame {
  /** It is drawn to instead of the canvas, with the picture's top in its last row. */
  output?: Size & { framebuffer: WebGLFramebuffer };
  /** The picture's place, as `gl.viewport` takes it. Other pixels are left alone. */
  viewport?: Rect;
  /** Centres the picture in its own shape, and clears the rest. Otherwise it fills the output or the viewport. */
  fit?: keyof typeof FITS;
  /** The player counts its own frames unless you give this. */
  frameCount?: number;
  /** Quarter turns, counter-clockwise. */
  rotation?: number;
  /** The picture's width over its height, if its pixels are not square. */
  aspect?: number;
  fps?: number;
  /** The part of the input that holds the picture. */
  crop?: Rect;
  /** The picture's bottom row comes first, as in a texture that WebGL has drawn to. */
  inputFlipped?: boolean;
  /** An upscaled picture is reduced to this size, so that scanlines fall where the console's did. */
  nativeSize?: Size;
  /** Draws the last frame again in its place, so that history and feedback do not move on. */
  paused?: boolean;
  rewinding?: boolean;
  clearHistory?: boolean;
  /** Runs no pass, and shows what this one drew last. It needs the player's `inspectPasses`. */
  showPass?: number;
}

/** Makes the `halation_frame`. */
export function frameStruct(module: PlayerModule, call: Call, frame: Frame, input: Size, output: Size): Pointer {
  const rect = (given?: Rect): Pointer | undefined => given && call.struct("rect", given);
  const struct = call.struct("frame", {
    input_width: input.width,
    input_height: input.height,
    output_width: output.width,
    output_height: output.height,
    viewport: rect(frame.viewport),
    frame_count: frame.frameCount,
    swap_count: frame.frameCount,
    flip: true,
    rotation: frame.rotation,
    original_aspect: frame.aspect,
    original_fps: frame.fps,
    input_crop: rect(frame.crop),
    input_flipped: frame.inputFlipped,
    native_width: frame.nativeSize?.width,
    native_height: frame.nativeSize?.height,
    paused: frame.paused,
    rewinding: frame.rewinding,
    clear_history: frame.clearHistory,
    show_pass: frame.showPass === undefined ? 0 : call.words([frame.showPass]),
  });
  if (frame.fit) {
    if (frame.viewport) throw failure("bad-argument", "a frame may have a viewport or a fit, but not both");
    if (!Object.hasOwn(FITS, frame.fit))
      throw failure("bad-argument", `the fit '${frame.fit}' is not one of ${Object.keys(FITS).join(", ")}`);
    const viewport = call.struct("rect", {});
    call.check(module._halation_fit_viewport(struct, FITS[frame.fit], viewport));
    call.write("frame", struct, { viewport, clear_output: true });
  }
  return struct;
}
