import type { HostState } from "./host-state.js";

/** A texture of the player's own context. WebGL cannot tell its size, so you give that. */
export interface TextureInput {
  texture: WebGLTexture;
  width: number;
  height: number;
}

/** The game's picture: a texture, or a canvas, a video, an image or the like. */
export type Input = TextureInput | TexImageSource;

function sizeOf(source: TexImageSource): [width: number, height: number] {
  if ("videoWidth" in source) return source.readyState < 2 ? [0, 0] : [source.videoWidth, source.videoHeight];
  if ("naturalWidth" in source) return [source.naturalWidth, source.naturalHeight];
  if ("displayWidth" in source) return [source.displayWidth, source.displayHeight];
  return [source.width, source.height];
}

/** Turns any input into a texture. */
export class Uploader {
  readonly #gl: WebGL2RenderingContext;
  readonly #state: HostState;
  /** It holds the last upload. */
  last: TextureInput | undefined;

  constructor(gl: WebGL2RenderingContext, state: HostState) {
    this.#state = state;
    this.#gl = gl;
  }

  /** Returns nothing if the input has no picture yet, as a video that is still loading. */
  upload(input: Input): TextureInput | undefined {
    if ("texture" in input) return input;
    const gl = this.#gl;
    const [width, height] = sizeOf(input);
    if (width === 0 || height === 0) return undefined;
    const texture = this.last?.texture ?? gl.createTexture();
    this.last = { texture, width, height };
    const hosts = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    try {
      this.#state.withPlainUnpacking(() => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, input));
    } finally {
      gl.bindTexture(gl.TEXTURE_2D, hosts);
    }
    return this.last;
  }

  free(): void {
    this.#gl.deleteTexture(this.last?.texture ?? null);
    this.last = undefined;
  }
}
