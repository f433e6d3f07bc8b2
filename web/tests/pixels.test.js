// The C++ pixel suite, compiled to WebAssembly, on the library's binding to WebGL 2.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT, launch, openPage, serve } from "./support.js";

async function runSuite() {
  const { Binding } = await import("/dist/webgl/binding.js");
  const { HostState } = await import("/dist/webgl/host-state.js");
  const { default: instantiate } = await import("/bin/halation_pixel_suite.js");
  const lines = [];
  const module = await instantiate({ print: (line) => lines.push(line), printErr: (line) => lines.push(line) });
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const binding = new Binding(module, gl, new HostState(gl, false));
  binding.enableExtensions();

  // The suite's own host needs these too. WebGL has no debug output, so each readback asks for its errors instead.
  const DEBUG_OUTPUTS = [0x92e0, 0x8242];
  let mapped = 0;
  Object.assign(binding.commands, {
    DebugMessageCallback: (_callback, _user) => {},
    Enable: (name) => DEBUG_OUTPUTS.includes(name) || gl.enable(name),
    Finish: () => gl.finish(),
    ReadPixels: (x, y, width, height, format, type, offset) => gl.readPixels(x, y, width, height, format, type, offset),
    TexImage3D: (target, level, internal, width, height, depth, border, format, type, pixels) =>
      gl.texImage3D(target, level, internal, width, height, depth, border, format, type, module.HEAPU8, pixels),
  });
  Object.assign(binding.queries, {
    MapBufferRange: (target, offset, size, _access) => {
      mapped = module._calloc(size, 1);
      gl.getBufferSubData(target, offset, module.HEAPU8, mapped, size);
      return mapped;
    },
    UnmapBuffer: (_target) => !module._free(mapped),
  });
  module._use_web_gl(binding.getProcAddress);
  return { status: module.callMain(["[pixels]"]), output: lines.join("\n") };
}

test("The pixel suite passes on WebGL 2", { timeout: 900_000 }, async (t) => {
  const server = await serve({ dist: `${ROOT}/web/dist`, bin: `${ROOT}/build-web/bin` });
  const browser = await launch();
  t.after(() => browser.close().finally(server.close));
  const { status, output } = await (await openPage(browser, server.url)).evaluate(runSuite);
  assert.equal(status, 0, output);
  assert.match(output, /All tests passed/);
  t.diagnostic(output.trim().split("\n").at(-1));
});
