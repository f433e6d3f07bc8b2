// node tools/corpus.js pictures INPUT.png FOLDER PRESET...: compares the browser's picture of each preset with the
// native command's, on SwiftShader, and leaves both in FOLDER.
// node tools/corpus.js speed INPUT.png PRESET...: times a first load beside the native command's.
// Presets are named from SLANG_SHADERS. The player has `resetsState`, unless KEEP_STATE is set.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { PNG } from "pngjs";
import { Folder, ROOT, halation, launch, openPage, psnr, serve } from "../tests/support.js";

const [WIDTH, HEIGHT, FRAMES, RUNS] = [512, 448, 5, 7];
const SWIFTSHADER = process.env.SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";

const [action, input, ...rest] = process.argv.slice(2);
const corpus = process.env.SLANG_SHADERS;
const server = await serve({ dist: `${ROOT}/web/dist`, corpus, input: dirname(input) });

async function setUp([name, width, height, resetsState]) {
  const { Compiler, createPlayer } = await import("/dist/index.js");
  const canvas = document.documentElement.appendChild(
    Object.assign(document.createElement("canvas"), { width, height }),
  );
  const compiler = new Compiler();
  const player = await createPlayer(canvas.getContext("webgl2", { alpha: false, antialias: false }), {
    compiler,
    resetsState,
  });
  const image = Object.assign(new Image(), { src: `/input/${name}` });
  await Promise.all([image.decode(), compiler.statistics()]);
  Object.assign(window, { canvas, compiler, player, image });
}
/* global canvas, compiler, player, image */

async function inBrowser(script, argument) {
  const browser = await launch();
  const timer = setTimeout(() => browser.close(), 400_000);
  try {
    const page = await openPage(browser, server.url);
    await page.evaluate(setUp, [basename(input), WIDTH, HEIGHT, !process.env.KEEP_STATE]);
    const result = await page.evaluate(script, argument);
    if (page.complaints.length > 0) throw new Error(page.complaints[0]);
    return result;
  } finally {
    clearTimeout(timer);
    await browser.close();
  }
}

async function draw([preset, frames]) {
  await player.load(`/corpus/${preset}`);
  for (let frame = 1; frame <= frames; ++frame) player.draw(image);
  return canvas.toDataURL();
}

async function comparePicture(preset, folder) {
  const stem = `${folder}/${preset.replaceAll("/", "__")}`;
  const options = ["--backend", "vulkan", "--size", `${WIDTH}x${HEIGHT}`, "--frames", `${FRAMES}`];
  halation(["render", `${corpus}/${preset}`, "--input", input, "--output", `${stem}.native.png`, ...options], {
    env: { ...process.env, VK_ICD_FILENAMES: SWIFTSHADER },
    stdio: "pipe",
  });
  writeFileSync(`${stem}.web.png`, Buffer.from((await inBrowser(draw, [preset, FRAMES])).split(",")[1], "base64"));
  return psnr(...["native", "web"].map((side) => PNG.sync.read(readFileSync(`${stem}.${side}.png`)).data)).toFixed(1);
}

/** The page draws a plain shader all the while, and each task is timed from within. */
async function timeLoad(preset) {
  await player.load("/corpus/stock.slang");
  let longest = 0;
  const timed = (task) => async () => {
    const start = performance.now();
    task();
    // Whatever awaited this task runs within it, some microtasks later.
    for (let turn = 0; turn < 100; ++turn) await null;
    longest = Math.max(longest, performance.now() - start);
  };
  const { setTimeout: later } = window;
  window.setTimeout = (task, delay) => later(timed(task), delay);
  const frame = timed(() => player.draw(image) && requestAnimationFrame(frame));
  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });
  requestAnimationFrame(frame);
  const start = performance.now();
  await player.load(`/corpus/${preset}`);
  return { load: performance.now() - start, longest: Math.max(longest, ...longTasks.map((task) => task.duration)) };
}

async function timeCompile(preset) {
  const paths = await compiler.dependencies(`/corpus/${preset}`);
  const responses = await Promise.all(paths.map((path) => fetch(path)));
  const found = responses.flatMap((response, i) =>
    response.ok ? [response.blob().then((blob) => [paths[i].slice(1), blob])] : [],
  );
  const files = new Map(await Promise.all(found));
  const fresh = new compiler.constructor();
  await fresh.statistics();
  const start = performance.now();
  await fresh.pack({ files, path: `corpus/${preset}` });
  return performance.now() - start;
}

async function compareSpeed(preset) {
  const folder = new Folder();
  const runs = [];
  for (let run = 0; run < RUNS; ++run) {
    const start = performance.now();
    halation([
      "pack",
      `${corpus}/${preset}`,
      "--target",
      "glsl:300es",
      "--jobs",
      "1",
      "--out",
      `${folder.path}/p.halpack`,
    ]);
    runs.push({
      native: performance.now() - start,
      compile: await inBrowser(timeCompile, preset),
      ...(await inBrowser(timeLoad, preset)),
    });
  }
  folder.remove();
  const sorted = (name) => runs.map((run) => Math.round(run[name])).sort((a, b) => a - b);
  const [native, compile, load] = ["native", "compile", "load"].map((name) => sorted(name)[RUNS >> 1]);
  const ratio = (compile / native).toFixed(2);
  return `native ${native} ms, browser ${compile} ms (${ratio}), whole load ${load} ms, longest tasks ${sorted("longest")} ms`;
}

const folder = action === "pictures" ? rest.shift() : undefined;
if (folder) mkdirSync(folder, { recursive: true });
for (const preset of rest) {
  const figure = await (folder ? comparePicture(preset, folder) : compareSpeed(preset)).catch((error) => {
    process.exitCode = 1;
    return `failed: ${error.message.split("\n").slice(0, 2).join(" ")}`;
  });
  console.log(`${figure}\t${preset}`);
}
server.close();
