/** Reads the context's state. Some of it is kept by the browser's GPU process, so asking for that waits for it. */
export class HostState {
  readonly #gl: WebGL2RenderingContext;
  readonly #resets: boolean;

  /** With `resets`, such state is taken to be the default, and so that is what is put back. */
  constructor(gl: WebGL2RenderingContext, resets: boolean) {
    this.#gl = gl;
    this.#resets = resets;
  }

  parameter(name: number): unknown {
    const gl = this.#gl;
    if (!this.#resets) return gl.getParameter(name);
    switch (name) {
      case gl.UNPACK_ALIGNMENT:
        return 4;
      case gl.UNPACK_ROW_LENGTH:
      case gl.UNPACK_SKIP_PIXELS:
      case gl.UNPACK_SKIP_ROWS:
        return 0;
      case gl.SCISSOR_BOX:
        return [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight];
      case gl.COLOR_WRITEMASK:
        return [true, true, true, true];
      default:
        return gl.getParameter(name);
    }
  }

  /** It is asked only for the ranges of uniform buffers. */
  indexedParameter(name: number, index: number): unknown {
    return this.#resets ? null : this.#gl.getIndexedParameter(name, index);
  }

  /** Runs an upload that takes pixels as they are, whatever the host has set, and then puts its settings back. */
  withPlainUnpacking(upload: () => void): void {
    const gl = this.#gl;
    const settings = [
      gl.UNPACK_FLIP_Y_WEBGL,
      gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
      gl.UNPACK_COLORSPACE_CONVERSION_WEBGL,
      gl.UNPACK_ROW_LENGTH,
      gl.UNPACK_SKIP_PIXELS,
      gl.UNPACK_SKIP_ROWS,
    ].map((name) => [name, Number(this.parameter(name))] as const);
    const buffer = this.parameter(gl.PIXEL_UNPACK_BUFFER_BINDING) as WebGLBuffer | null;
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    for (const [name] of settings) gl.pixelStorei(name, 0);
    try {
      upload();
    } finally {
      for (const [name, value] of settings) gl.pixelStorei(name, value);
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    }
  }
}
