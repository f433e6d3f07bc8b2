/**
 * Checks the host's framebuffers. `isFramebuffer` and `checkFramebufferStatus` wait for the browser's GPU process, so a
 * framebuffer that has passed them is asked about again only when it gets an attachment that it has not passed with.
 */
export class Outputs {
  readonly #gl: WebGL2RenderingContext;
  /** The attachments that each framebuffer has been complete with. A host may alternate between several. */
  readonly #proven = new WeakMap<WebGLFramebuffer, WeakSet<object>>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  exists(framebuffer: WebGLFramebuffer): boolean {
    const gl = this.#gl;
    if (!this.#proven.has(framebuffer)) return gl.isFramebuffer(framebuffer);
    const earlier = this.#bound();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    const isBound = this.#bound() === framebuffer;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, earlier);
    if (isBound) return true;
    // Binding a deleted framebuffer raised a GL error, which is not the host's.
    gl.getError();
    this.#proven.delete(framebuffer);
    return false;
  }

  /** Returns the status of the framebuffer that is bound for drawing. */
  status(): number {
    const gl = this.#gl;
    const framebuffer = this.#bound();
    if (!framebuffer) return gl.FRAMEBUFFER_COMPLETE;
    const attachments = [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT, gl.STENCIL_ATTACHMENT].flatMap(
      (point) => this.#attachment(point) ?? [],
    );
    const proven = this.#proven.get(framebuffer) ?? new WeakSet();
    if (attachments.length > 0 && attachments.every((object) => proven.has(object))) return gl.FRAMEBUFFER_COMPLETE;
    const status = gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER);
    if (status !== gl.FRAMEBUFFER_COMPLETE) return status;
    for (const object of attachments) proven.add(object);
    this.#proven.set(framebuffer, proven);
    return status;
  }

  #attachment(point: number): object | null {
    const gl = this.#gl;
    return gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, point, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) as
      object | null;
  }

  #bound(): WebGLFramebuffer | null {
    return this.#gl.getParameter(this.#gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
  }
}
