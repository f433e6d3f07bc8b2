// The library, as a page uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { Folder, ROOT, halation, launch, openPage, pixel, png, psnr, serve, shader, tinted } from "./support.js";

const folder = new Folder();
let server, browser;
before(async () => {
  server = await serve({ dist: `${ROOT}/web/dist`, files: folder.path, crt: `${ROOT}/examples/crt` });
  browser = await launch();
  folder.write("one.slang", tinted(1));
  folder.write("two.slang", tinted(2));
  folder.write("copy.slang", shader());
});
after(async () => {
  await browser.close();
  server.close();
  folder.remove();
});

/** Gives the page a `player` on a `gl` of 4x4 pixels, and an `input` whose top row is red and bottom row blue. */
async function setUp(entry) {
  const library = await import(`/dist/${entry}.js`);
  const gl = document.createElement("canvas").getContext("webgl2", { antialias: false, alpha: false });
  Object.assign(gl.canvas, { width: 4, height: 4 });
  const input = new ImageData(new Uint8ClampedArray([200, 0, 0, 255, 0, 0, 100, 255]), 1, 2);
  const picture = () => {
    const { width, height } = gl.canvas;
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(gl.canvas, 0, 0);
    return [...pen.getImageData(0, 0, width, height).data];
  };
  const player = await library.createPlayer(gl);
  const color = (from = input, frame = {}) => player.draw(from, frame) && picture().slice(0, 3);
  const refusal = (promise) =>
    promise.then(
      () => "none",
      (error) => error.diagnostic,
    );
  const next = (type) =>
    new Promise((seen) => gl.canvas.addEventListener(type, () => setTimeout(seen), { once: true }));
  Object.assign(window, { library, gl, input, player, picture, color, refusal, next });
}
/* global library, gl, input, player, picture, color, refusal, next */

function inPage(name, body, entry = "index") {
  test(name, { timeout: 600_000 }, async (t) => {
    const page = await openPage(browser, server.url);
    t.after(() => page.context().close());
    await page.evaluate(setUp, entry);
    await body(page.evaluate.bind(page), page);
    assert.deepEqual(page.complaints, []);
  });
}

inPage("A preset at an address gives the native command's picture", async (run) => {
  const expected = `${folder.path}/native.png`;
  const scene = `${ROOT}/examples/crt/scene.png`;
  halation([
    "render",
    `${ROOT}/examples/crt/crt.slangp`,
    "--input",
    scene,
    "--output",
    expected,
    "--size",
    "320x240",
    "--frames",
    "3",
  ]);
  const actual = await run(async () => {
    Object.assign(gl.canvas, { width: 320, height: 240 });
    const image = Object.assign(new Image(), { src: "/crt/scene.png" });
    await Promise.all([image.decode(), player.load("/crt/crt.slangp")]);
    for (let frame = 0; frame < 3; ++frame) player.draw(image);
    return picture();
  });
  assert.ok(psnr(actual, PNG.sync.read(readFileSync(expected)).data) >= 50);
  assert.ok(server.requests.includes("/crt/shaders/glow.inc") && server.requests.includes("/crt/color-table.png"));
});

inPage("A canvas, a video and a texture are drawn upright", async (run) => {
  const colors = await run(async () => {
    const isDrawnEarly = player.draw(input);
    await player.load("/files/copy.slang");
    const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 2 });
    canvas.getContext("2d").putImageData(input, 0, 0);
    const video = Object.assign(document.createElement("video"), { muted: true });
    const isEmptyDrawn = player.draw(video);
    video.srcObject = canvas.captureStream();
    canvas.getContext("2d").putImageData(input, 0, 0);
    await video.play();
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, input);
    const own = { texture, width: 1, height: 2 };
    return [isDrawnEarly, isEmptyDrawn, color(canvas), color(video), color(own), color(own, { inputFlipped: true })];
  });
  assert.deepEqual(colors, [false, false, [200, 0, 0], [200, 0, 0], [200, 0, 0], [0, 0, 100]]);
});

inPage("A frame is fitted, cropped, turned, or drawn to a framebuffer", async (run) => {
  const { fitted, cropped, turned, stored } = await run(async () => {
    await player.load("/files/copy.slang");
    const framebuffer = gl.createFramebuffer();
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 1, 2);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    player.draw(input, { output: { framebuffer, width: 1, height: 2 } });
    const stored = new Uint8Array(8);
    gl.readPixels(0, 0, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, stored);
    return {
      cropped: color(input, { crop: { x: 0, y: 1, width: 1, height: 1 } }),
      turned: color(input, { rotation: 2 }),
      fitted: player.draw(input, { fit: "aspect" }) && picture(),
      stored: [...stored],
    };
  });
  assert.deepEqual(
    [0, 1, 2, 3].map((x) => pixel({ width: 4, data: fitted }, x, 0)[0]),
    [0, 200, 200, 0],
  );
  assert.deepEqual(
    [cropped, turned],
    [
      [0, 0, 100],
      [0, 0, 100],
    ],
  );
  assert.deepEqual(stored, [0, 0, 100, 255, 200, 0, 0, 255]);
});

inPage("The host's state neither changes the picture nor is changed", async (run) => {
  folder.write(
    "lut.png",
    png(1, 2, (_x, y) => [0, 50 + y, 0]),
  );
  const declarations = "layout(binding = 2) uniform sampler2D Lut;";
  folder.write("lut.slang", shader({ main: "FragColor = texture(Source, uv) + texture(Lut, uv);", declarations }));
  folder.write("lut.slangp", "shaders = 1\nshader0 = lut.slang\ntextures = Lut\nLut = lut.png\nLut_linear = false");
  const { drawn, changed } = await run(async () => {
    const program = gl.createProgram();
    for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const code = gl.createShader(stage);
      gl.shaderSource(code, "void main() {}");
      gl.compileShader(code);
      gl.attachShader(program, code);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.activeTexture(gl.TEXTURE2);
    const [texture, buffer] = [gl.createTexture(), gl.createBuffer()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindSampler(1, gl.createSampler());
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 3);
    gl.colorMask(false, true, false, true);
    gl.scissor(1, 1, 2, 1);
    gl.viewport(3, 2, 1, 1);
    for (const name of [gl.SCISSOR_TEST, gl.BLEND, gl.CULL_FACE]) gl.enable(name);
    const names = Object.keys(WebGL2RenderingContext).filter((name) =>
      /(BUFFER|ARRAY|SAMPLER)_BINDING$|_BINDING_2D$|^UNPACK_/.test(name),
    );
    names.push(
      "ACTIVE_TEXTURE",
      "CURRENT_PROGRAM",
      "COLOR_WRITEMASK",
      "SCISSOR_BOX",
      "VIEWPORT",
      "SCISSOR_TEST",
      "BLEND",
      "CULL_FACE",
    );
    const read = (name) => (name.startsWith("VERTEX_ATTRIB") ? 0 : gl.getParameter(gl[name]));
    const earlier = names.map(read);
    await player.load("/files/lut.slangp");
    const drawn = color();
    const isSame = (a, b) => (a?.length ? String(a) === String(b) : a === b);
    const changed = names.filter((name, i) => !isSame(read(name), earlier[i]));
    gl.activeTexture(gl.TEXTURE2);
    if (gl.getParameter(gl.TEXTURE_BINDING_2D) !== texture) changed.push("another unit");
    if (gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 0) !== buffer) changed.push("the uniform slot");
    return { drawn, changed };
  });
  assert.deepEqual(drawn, [200, 50, 0]);
  assert.deepEqual(changed, []);
});

inPage("The picture is opaque, unless the page asks for the shader's alpha", async (run) => {
  folder.write("clear.slang", shader({ main: "FragColor = vec4(0.2);" }));
  const seen = await run(async () => {
    const alphaWith = async (options) => {
      const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
      const player = await library.createPlayer(gl, options);
      await player.load("/files/clear.slang");
      player.draw(input);
      const drawn = new Uint8Array(4);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, drawn);
      return drawn[3];
    };
    const unknown = await refusal(alphaWith({ outputAlpha: "clear" }));
    return [await alphaWith({}), await alphaWith({ outputAlpha: "shader" }), unknown.code];
  });
  assert.deepEqual(seen, [255, 51, "bad-argument"]);
});

inPage("Parameters are listed, set and reset", async (run) => {
  const seen = await run(async () => {
    await player.load("/files/one.slang", { values: { RED: 20, GONE: 1 } });
    const seen = [color()[0]];
    player.setParameter("RED", 30);
    seen.push(color()[0], player.menu());
    player.resetParameters();
    return [...seen, color()[0], (await refusal((async () => player.setParameter("REED", 1))())).code];
  });
  const entry = { name: "RED", label: "Red", group: "", kind: "integer", value: 30, resetValue: 10 };
  assert.deepEqual(seen, [
    20,
    30,
    [{ ...entry, minimum: 0, maximum: 255, step: 1, isUsed: true }],
    10,
    "unknown-parameter",
  ]);
});

inPage("A load's values reach no frame of the earlier preset", async (run) => {
  const seen = await run(async () => {
    await player.load("/files/one.slang");
    let isLoaded = false;
    const loading = player.load("/files/two.slang", { values: { RED: 50 } }).finally(() => (isLoaded = true));
    const colors = new Set();
    while (!isLoaded) {
      for (let frame = 0; frame < 5; ++frame) colors.add(String(color()));
      await new Promise((resume) => setTimeout(resume, 5));
    }
    await loading;
    return [...colors.add(String(color()))];
  });
  assert.deepEqual(seen, ["10,1,0", "50,2,0"]);
});

inPage("During a load, a reset keeps the load's values, and a lost context the earlier preset", async (run) => {
  const seen = await run(async () => {
    const loser = gl.getExtension("WEBGL_lose_context");
    const link = gl.linkProgram.bind(gl);
    /** Runs `interrupt` once the load's first program is being built. Returns the colours from then on. */
    const colorsAfter = async (interrupt) => {
      await player.load("/files/one.slang");
      color();
      let isLoaded = false;
      const linking = new Promise((resume) => (gl.linkProgram = (program) => resume(link(program))));
      const loading = player.load("/files/two.slang", { values: { RED: 50 } }).finally(() => (isLoaded = true));
      await linking.then(interrupt);
      const colors = new Set();
      for (; !isLoaded; await new Promise((resume) => setTimeout(resume, 20))) colors.add(String(color()));
      await loading;
      return [...colors.add(String(color()))];
    };
    const loseContext = async () => {
      loser.loseContext();
      await next("webglcontextlost");
      loser.restoreContext();
      await next("webglcontextrestored");
    };
    return [await colorsAfter(() => player.resetParameters()), await colorsAfter(loseContext)];
  });
  for (const colors of seen) assert.deepEqual(colors, ["10,1,0", "50,2,0"]);
});

inPage("A preset that loads but cannot draw gives its error once, and the earlier preset returns", async (run) => {
  folder.write(
    "huge.slangp",
    "shaders = 2\nshader0 = two.slang\nscale_type0 = absolute\nscale0 = 2000\nshader1 = copy.slang",
  );
  const seen = await run(async () => {
    const player = await library.createPlayer(gl, { memoryBudget: 1 << 20 });
    await player.load("/files/one.slang");
    player.draw(input);
    await player.load("/files/huge.slangp");
    const { code } = await refusal((async () => player.draw(input))());
    return [code, player.draw(input) && picture().slice(0, 3), player.passes().length];
  });
  assert.deepEqual(seen, ["limit", [10, 1, 0], 1]);
});

inPage("A slider that is made from the menu reaches its maximum", async (run) => {
  folder.write("steps.slang", shader({ header: '#pragma parameter P "P" 0.3 0.1 0.7 0.05', members: "float P;" }));
  const seen = await run(async () => {
    await player.load("/files/steps.slang");
    player.setParameter("P", 0.45);
    const [{ minimum: min, maximum: max, step, value, resetValue }] = player.menu();
    const slider = Object.assign(document.createElement("input"), { type: "range", min, max, step, value: 9 });
    return [slider.value, value, resetValue];
  });
  assert.deepEqual(seen, ["0.7", 0.45, 0.3]);
});

inPage("Names are fetched as a browser spells them, and a server's page is not a file", async (run, page) => {
  folder.write("a+b.slangp", 'shaders = 1\nshader0 = "c+d 50%?.slang"');
  folder.write("c+d 50%?.slang", tinted(3));
  const asked = [];
  page.context().on("request", (request) => asked.push(new URL(request.url()).pathname));
  await page.context().route("**/absent.*", (route) => route.fulfill({ contentType: "text/html", body: "<p>" }));
  const seen = await run(async () => [
    await player.load("/files/a%2Bb.slangp").then(() => color()[1]),
    (await refusal(player.load("/files/absent.slangp"))).code,
    (await refusal(player.load("/files/absent.halpack"))).code,
  ]);
  assert.deepEqual(seen, [3, "file-not-found", "file-not-found"]);
  assert.deepEqual(
    asked.filter((path) => /\+|%2B/.test(path)),
    ["/files/a%2Bb.slangp", "/files/c+d%2050%25%3F.slang"],
  );
});

inPage("An unknown fit and a missing module are errors with codes", async (run, page) => {
  await page.route("**/player.wasm", (route) => route.fulfill({ status: 404 }));
  const [fit, module] = await run(async () => [
    await refusal(player.load("/files/one.slang").then(() => color(input, { fit: "cover" }))),
    await refusal(library.createPlayer(gl)),
  ]);
  assert.deepEqual([fit.code, module.code], ["bad-argument", "io-error"]);
  assert.match(module.message, /player\.wasm/);
});

inPage("A load that fails names the file and the line, and the picture stays", async (run) => {
  folder.write("a b#é/typo.slang", shader({ main: "FragColor = nothing;" }));
  folder.write("lost.slang", shader({ header: '#include "//elsewhere.invalid/lost.inc"' }));
  folder.write("damaged.halpack", "not a pack");
  const [typo, lost, absent, damaged, replaced, kept] = await run(async () => {
    await player.load("/files/one.slang");
    const seen = [];
    for (const name of ["a b%23é/typo.slang", "lost.slang", "absent.halpack", "damaged.halpack"])
      seen.push(await refusal(player.load(`/files/${name}`)));
    const [replaced] = await Promise.all(["two", "absent"].map((name) => refusal(player.load(`/files/${name}.slang`))));
    return [...seen, replaced, color()];
  });
  assert.deepEqual([typo.file, typo.line], ["/files/a b#é/typo.slang", 15]);
  assert.match(typo.message, /nothing/);
  assert.deepEqual([lost.code, lost.line], ["file-not-found", 2]);
  assert.ok(server.requests.some((path) => path.endsWith("/elsewhere.invalid/lost.inc")));
  assert.deepEqual([absent.code, damaged.code, replaced.code], ["file-not-found", "bad-pack", "cancelled"]);
  assert.deepEqual(kept, [10, 1, 0]);
});

inPage("Files are read in any letter case, and follow their changes", async (run) => {
  const seen = await run(
    async ([one, two]) => {
      const files = new Map([
        ["./set/p.slangp", "shaders = 1\nshader0 = ../Shaders/A.slang"],
        ["shaders/a.slang", new Blob([one])],
      ]);
      const preset = { files, path: "/set/p.slangp" };
      const seen = [await player.load(preset).then(() => color()[1])];
      files.set("shaders/a.slang", two);
      seen.push(await player.load(preset).then(() => color()[1]));
      files.delete("shaders/a.slang");
      return [...seen, (await refusal(player.load(preset))).code];
    },
    [tinted(1), tinted(2)],
  );
  assert.deepEqual(seen, [1, 2, "file-not-found"]);
});

inPage("The cache outlasts the page", async (run, page) => {
  const count = async () => {
    const compiler = new library.Compiler();
    await compiler.pack("/crt/crt.slangp");
    return (await compiler.statistics()).shadersCompiled;
  };
  assert.ok((await run(count)) >= 5);
  await page.reload();
  await run(setUp, "index");
  assert.equal(await run(count), 0);
});

inPage("A lost context comes back with its preset and values, even during a load", async (run) => {
  const seen = await run(async () => {
    const losing = gl.getExtension("WEBGL_lose_context");
    const loseAndRestore = async () => {
      await next("webglcontextlost");
      losing.restoreContext();
      await next("webglcontextrestored");
    };
    await player.load("/files/one.slang", { values: { RED: 40 } });
    color();
    losing.loseContext();
    const seen = [player.draw(input)];
    await loseAndRestore();
    seen.push(color());
    const link = gl.linkProgram;
    gl.linkProgram = () => {
      gl.linkProgram = link;
      losing.loseContext();
    };
    await Promise.all([player.load("/files/two.slang"), loseAndRestore()]);
    return [...seen, color()];
  });
  assert.deepEqual(seen, [false, [40, 1, 0], [10, 2, 0]]);
});

/** Gives the page `reset`, which loses the context and waits until it is back. */
function allowResets() {
  const losing = gl.getExtension("WEBGL_lose_context");
  window.reset = async () => {
    losing.loseContext();
    await next("webglcontextlost");
    losing.restoreContext();
    await next("webglcontextrestored");
  };
}
/* global reset */

inPage("A preset that loses the context twice is given up, unless it drew for long in between", async (run) => {
  await run(allowResets);
  const seen = await run(async () => {
    const seen = [];
    const drawAfterReset = async () => {
      await reset();
      try {
        seen.push(color());
      } catch (error) {
        seen.push(error.diagnostic.code);
      }
    };
    await player.load("/files/one.slang");
    await drawAfterReset();
    await drawAfterReset();
    await player.load("/files/two.slang");
    await drawAfterReset();
    for (let frame = 0; frame < 600; ++frame) player.draw(input);
    await drawAfterReset();
    return seen;
  });
  assert.deepEqual(seen, [[10, 1, 0], "gpu-error", [10, 2, 0], [10, 2, 0]]);
});

inPage("A load that loses the context twice is rejected, and the earlier preset stays", async (run) => {
  await run(allowResets);
  const seen = await run(async () => {
    await player.load("/files/one.slang");
    const { linkProgram } = gl;
    const resets = [];
    gl.linkProgram = () => gl.isContextLost() || resets.push(reset());
    const { code } = await refusal(player.load("/files/two.slang"));
    await Promise.all(resets);
    gl.linkProgram = linkProgram;
    return [code, resets.length, color()];
  });
  assert.deepEqual(seen, ["gpu-error", 2, [10, 1, 0]]);
});

inPage("Steady frames to the page's framebuffers do not wait for the GPU process", async (run, page) => {
  const seen = await run(async () => {
    await player.load("/files/one.slang");
    const outputs = [4, 2].map((width) => {
      const [framebuffer, texture] = [gl.createFramebuffer(), gl.createTexture()];
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, 4);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      return { framebuffer, width, height: 4 };
    });
    const drawAll = () => outputs.forEach((output) => player.draw(input, { output }));
    drawAll();
    const waits = [];
    for (const name of ["checkFramebufferStatus", "isFramebuffer", "getError", "isTexture", "finish"]) {
      const query = gl[name].bind(gl);
      gl[name] = (...args) => waits.push(name) && query(...args);
    }
    player.setParameter("RED", 70);
    for (let frame = 0; frame < 10; ++frame) drawAll();
    const steadyWaits = [...waits];
    const stored = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, stored);

    const refusalOf = async (output) => (await refusal((async () => player.draw(input, { output }))())).code;
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
    gl.deleteFramebuffer(outputs[0].framebuffer);
    const refusals = [await refusalOf(outputs[0]), await refusalOf({ ...outputs[1], width: 1 })];
    return [steadyWaits, [...stored], refusals, gl.getError()];
  });
  assert.deepEqual(seen, [[], [70, 1, 0, 255], ["bad-argument", "bad-argument"], 0]);
  // The browser logs the attempt to bind the deleted framebuffer.
  page.complaints = page.complaints.filter((text) => !text.includes("bindFramebuffer"));
});

inPage("A compiler gives a preset's values without compiling it", async (run) => {
  folder.write("valued.slangp", "shaders = 1\nshader0 = one.slang\nRED = 25");
  const seen = await run(async () => {
    const compiler = new library.Compiler();
    return [await compiler.parameters("/files/valued.slangp"), (await compiler.statistics()).shadersCompiled];
  });
  assert.deepEqual(seen, [{ RED: 25 }, 0]);
});

inPage("A shader that nests deeply is compiled or refused by a limit, and the page goes on", async (run) => {
  const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const kinds = {
    brackets: (n) => ({ main: `FragColor = vec4(${"sin(".repeat(n)}uv.x${")".repeat(n)});` }),
    operators: (n) => ({ main: `float u = uv.x; FragColor = vec4(${"u + ".repeat(n)}u);` }),
    blocks: (n) => ({ main: `${"if (uv.x > 0.5) { FragColor.x += 1.0; ".repeat(n)}${"}".repeat(n)}` }),
    branches: (n) => ({ main: "if (uv.x > 0.5) FragColor.x += 1.0; ".repeat(n) }),
    alternatives: (n) => ({ main: `${"if (uv.x > 0.5) FragColor.x += 1.0; else ".repeat(n)};` }),
    macros: (n) => ({ header: "#define M(x) x", main: `FragColor = vec4(${"M(".repeat(n)}1${")".repeat(n)});` }),
    conditions: (n) => ({ header: `#if ${"(".repeat(n)}1${")".repeat(n)}\n#endif` }),
    calls: (n) => ({
      declarations: `float f0() { return uv.x; }\n${lines(n, (i) => `float f${i + 1}() { return f${i}(); }`)}`,
      main: `FragColor = vec4(f${n}());`,
    }),
  };
  for (const [kind, make] of Object.entries(kinds)) {
    const texts = [60, 120, 250, 500, 1000, 2000, 4000, 20_000].map((depth) => shader(make(depth)));
    const outcomes = await run(async (texts) => {
      window.compiler ??= new library.Compiler();
      const targets = ["glsl:300es", "hlsl", "msl", "wgsl"];
      const pack = (text) =>
        window.compiler.pack({ files: new Map([["s.slang", text]]), path: "s.slang" }, { targets });
      return Promise.all(texts.map((text) => refusal(pack(text))));
    }, texts);
    assert.equal(outcomes[0], "none", kind);
    assert.deepEqual([outcomes.at(-1).code, outcomes.at(-1).file], ["limit", "/s.slang"], kind);
    for (const outcome of outcomes)
      assert.doesNotMatch(outcome.message ?? "", /browser's stack|compiler stopped/, kind);
  }
  assert.deepEqual(await run(() => player.load("/files/one.slang").then(() => color())), [10, 1, 0]);
});

inPage(
  "The packs-only module plays the native command's packs, and fetches no compiler",
  async (run, page) => {
    halation([
      "pack",
      `${folder.path}/one.slang`,
      `${folder.path}/two.slang`,
      "--target",
      "glsl:300es",
      "--out",
      `${folder.path}/both.halpack`,
    ]);
    halation(["pack", `${folder.path}/one.slang`, "--target", "spirv", "--out", `${folder.path}/other.halpack`]);
    const seen = await run(async () => {
      await player.load("/files/both.halpack", { entry: "two.slang" });
      const seen = [color(), (await refusal(player.load("/files/other.halpack"))).code];
      player.dispose();
      seen.push(color());
      return [...seen, (await refusal(player.load("/files/both.halpack"))).code];
    });
    assert.deepEqual(seen, [[10, 2, 0], "target-not-packed", false, "bad-argument"]);
    assert.deepEqual(page.workers(), []);
  },
  "packs",
);

test("Compressed, the whole library is under 2 MB, and all but its compiler under 400 KB", (t) => {
  const files = readdirSync(`${ROOT}/web/dist`, { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  const sizeOf = (names) =>
    names.reduce((sum, name) => sum + gzipSync(readFileSync(`${ROOT}/web/dist/${name}`)).length, 0);
  const [whole, packs] = [files, files.filter((name) => !/compiler|worker|index/.test(name))].map(sizeOf);
  t.diagnostic(`${whole} and ${packs} bytes`);
  assert.ok(whole < 2_000_000 && packs < 400_000);
});

test("The manual's page draws from the installed tarball, whose types check", { timeout: 600_000 }, async (t) => {
  const [, html] = /```html\n([^`]*)```/.exec(readFileSync(`${ROOT}/docs/web.md`, "utf8"));
  assert.ok(html.trim().split("\n").length < 15);
  const { version } = JSON.parse(readFileSync(`${ROOT}/web/package.json`, "utf8"));
  const tarball = `halation-${version}.tgz`;
  const cwd = `${folder.path}/site`;
  folder.write("site/index.html", html);
  folder.write("site/package.json", '{ "type": "module" }');
  folder.write("site/crt.slangp", "shaders = 1\nshader0 = ../two.slang");
  folder.write(
    "site/game.png",
    png(2, 2, () => [9, 9, 9]),
  );
  folder.write(
    "site/use.ts",
    `import { type Frame, createPlayer } from "halation";
    import * as packs from "halation/packs";
    declare const gl: WebGL2RenderingContext;
    (await createPlayer(gl)).draw(new Image(), { fit: "aspect" } satisfies Frame);
    // @ts-expect-error The packs-only player takes no files.
    await (await packs.createPlayer(gl)).load({ files: new Map(), path: "" });`,
  );
  execFileSync("npm", ["install", "--offline", "--silent", `${ROOT}/build-web/${tarball}`], { cwd });
  execFileSync(`${ROOT}/web/node_modules/.bin/tsc`, ["--noEmit", "--strict", "--module", "nodenext", "use.ts"], {
    cwd,
    stdio: "inherit",
  });

  const page = await openPage(browser, `${server.url}/files/site/index.html`);
  t.after(() => page.context().close());
  const shown = async () => PNG.sync.read(await page.locator("canvas").screenshot());
  for (let picture = await shown(); String(pixel(picture, picture.width / 2, 9)) !== "10,2,0"; picture = await shown())
    assert.deepEqual(page.complaints, []);
});
