export const GL_COMPLETION_STATUS = 0x91b1;

/** Tells when a program is linked, without blocking the page for long, even with no extension for that. */
export class Links {
  readonly #gl: WebGL2RenderingContext;
  readonly #firstQueries = new WeakMap<WebGLProgram, (() => unknown)[]>();
  #last: WebGLSync | null = null;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  start(program: WebGLProgram): void {
    const gl = this.#gl;
    gl.linkProgram(program);
    if (gl.getExtension("KHR_parallel_shader_compile")) return;
    // The browser links in another process, in order. Asking about any program would block until the last is done.
    gl.deleteSync(this.#last);
    this.#last = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    // It is slow to answer each of these for the first time, so each gets a task of its own.
    const isLinked = (): boolean => Boolean(gl.getProgramParameter(program, gl.LINK_STATUS));
    this.#firstQueries.set(program, [isLinked, () => isLinked() && gl.getUniformBlockIndex(program, "")]);
  }

  isDone(program: WebGLProgram): boolean {
    const gl = this.#gl;
    if (!this.#last) return gl.getProgramParameter(program, GL_COMPLETION_STATUS) !== false;
    if (gl.getSyncParameter(this.#last, gl.SYNC_STATUS) === gl.UNSIGNALED) return false;
    const query = this.#firstQueries.get(program)?.shift();
    query?.();
    return !query;
  }
}
