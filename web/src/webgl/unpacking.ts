/** Runs an upload that takes pixels as they are, whatever the host has set, and then puts its settings back. */
export function withPlainUnpacking(gl: WebGL2RenderingContext, upload: () => void): void {
  const settings = [
    gl.UNPACK_FLIP_Y_WEBGL,
    gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
    gl.UNPACK_COLORSPACE_CONVERSION_WEBGL,
    gl.UNPACK_ROW_LENGTH,
    gl.UNPACK_SKIP_PIXELS,
    gl.UNPACK_SKIP_ROWS,
  ].map((name) => [name, Number(gl.getParameter(name))] as const);
  const buffer = gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING) as WebGLBuffer | null;
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  for (const [name] of settings) gl.pixelStorei(name, 0);
  try {
    upload();
  } finally {
    for (const [name, value] of settings) gl.pixelStorei(name, value);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
  }
}
