// The playground, as a visitor uses it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { PNG } from "pngjs";
import { halation, pixel, shader, tinted } from "./support.js";
import { SET, folder, visiting } from "./visit.js";

const MARKUP = "<img src=x onerror=alert(1)>";

visiting(
  "It opens on the example over a moving scene, which can be paused",
  async (visit, page) => {
    assert.equal(await page.locator("#passes li").count(), 5);
    assert.notDeepEqual((await visit.picture()).data, (await visit.picture()).data);
    await visit.click("Pause");
    await visit.picture();
    assert.deepEqual((await visit.picture()).data, (await visit.picture()).data);
  },
  { reducedMotion: "no-preference" },
);

visiting("A dropped folder's presets are listed, searched and chosen, with no network", async (visit, page) => {
  await page.context().setOffline(true);
  await visit.openSet();
  await visit.color([10, 1, 0]);
  const listed = () => page.locator("#presets option").allTextContents();
  assert.deepEqual(await listed(), ["crt", "one", "two"]);
  await page.getByLabel("Search presets").fill("SET tw");
  assert.deepEqual(await listed(), ["two"]);
  await page.locator("#presets").selectOption("set/two.slangp");
  await visit.color([10, 2, 0]);
});

visiting("A zip opens, and a damaged one is named", async (visit, page) => {
  folder.write("damaged.zip", "not a zip");
  await visit.drop("damaged.zip");
  await visit.alert("damaged.zip");
  const zip = zipSync(Object.fromEntries(Object.entries(SET).map(([path, text]) => [path, strToU8(text)])));
  await page.locator("#chosen-files").setInputFiles(folder.write("set.zip", zip));
  await visit.color([10, 1, 0]);
});

visiting("A preset is chosen before its shader, and stays when that is opened again", async (visit) => {
  folder.write("a.slang", tinted(3));
  folder.write("b.slangp", "shaders = 1\nshader0 = a.slang\nRED = 50");
  await visit.drop("a.slang", "b.slangp");
  await visit.status("b.slangp is ready");
  folder.write("a.slang", tinted(4));
  await visit.drop("a.slang");
  await visit.color([50, 4, 0]);
});

visiting("A picture or a video becomes the input", async (visit, page) => {
  await visit.drop("copy.slang");
  await visit.status("copy.slang is ready");
  await visit.drop("red.png");
  await visit.color([200, 0, 0]);
  const video = await page.evaluate(async () => {
    const pen = document.createElement("canvas").getContext("2d");
    const recorder = new MediaRecorder(pen.canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
    const parts = [];
    recorder.ondataavailable = ({ data }) => parts.push(data);
    recorder.start(50);
    pen.fillStyle = "rgb(0 0 200)";
    while (parts.filter(({ size }) => size > 0).length < 5) {
      pen.fillRect(0, 0, 999, 999);
      await new Promise((go) => setTimeout(go, 30));
    }
    await new Promise((stopped) => Object.assign(recorder, { onstop: stopped }).stop());
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
  });
  folder.write("blue.webm", Uint8Array.from(video));
  await visit.drop("blue.webm");
  await visit.color([0, 0, 200], { within: 25 });
  folder.write("damaged.webm", "not a video");
  await visit.drop("damaged.webm");
  await visit.alert("cannot play that video");
});

visiting("Sliders come in groups, change the picture, and are reset", async (visit, page) => {
  await visit.openSet();
  await page.locator("#presets").selectOption("set/two.slangp");
  const group = page.locator("details", { hasText: "Colours" });
  await group.getByRole("slider", { name: "Red" }).fill("90");
  await group.getByRole("checkbox", { name: "Blue" }).check();
  await visit.color([90, 2, 255]);
  await visit.click("Reset Red");
  await visit.color([10, 2, 255]);
  await visit.click("Reset all");
  await visit.color([10, 2, 0]);
  await page.getByLabel("Search parameters").fill("blu");
  assert.deepEqual(await page.locator(".parameter label").allTextContents(), ["Blue"]);
});

visiting("The split shows the input on its left", async (visit, page) => {
  await visit.openSet();
  await visit.drop("red.png");
  await visit.click("Before and after");
  await visit.color([200, 0, 0], { across: 0.4 });
  await visit.color([10, 1, 0], { across: 0.6 });
  await page.getByLabel("Where before meets after").fill("80");
  await visit.color([200, 0, 0], { across: 0.6 });
});

visiting("The viewport has the chosen size, and a zoom shows its pixels as squares", async (visit, page) => {
  const main = "FragColor = vec4(int(gl_FragCoord.x) % 2, OutputSize.x == 640.0, 0, 1);";
  folder.write("stripes.slang", shader({ main, members: "vec4 OutputSize;" }));
  await visit.drop("stripes.slang");
  await visit.status("stripes.slang is ready");
  await page.getByLabel("Viewport").selectOption("640x480");
  await page.getByLabel("Zoom").selectOption("8");
  await page.locator("#window").evaluate((box) => box.scrollTo(0, 0));
  await visit.color([0, 255, 0], { across: 0.005, selector: "#window" });
  const picture = await visit.picture("#window");
  assert.deepEqual(
    [0, 7, 8, 15, 16].map((x) => pixel(picture, x, 9)[0]),
    [0, 0, 255, 255, 0],
  );
});

visiting("The editor recompiles, marks errors and lints, and keeps the last good picture", async (visit, page) => {
  await visit.openSet();
  await visit.edit("set/shaders/tint.slang", tinted(7));
  await visit.color([10, 7, 0]);
  await visit.edit("set/shaders/tint.slang", tinted("nothing"));
  await visit.status("does not load");
  assert.match(
    await page
      .locator(".cm-lintRange-error")
      .allTextContents()
      .then((parts) => parts.join("")),
    /^FragColor = vec4\(RED, nothing/,
  );
  assert.match(await page.locator("#problems").textContent(), /tint\.slang:15/);
  await visit.color([10, 7, 0]);
  await visit.edit("set/shaders/tint.slang", shader({ main: "vec4 unset; FragColor = unset;" }));
  await page.locator(".cm-line:has(.cm-lintRange-warning)", { hasText: "vec4 unset" }).waitFor();
  await visit.click("Revert");
  await visit.color([10, 1, 0]);
});

visiting("Each pass has a thumbnail, and its code in each language", async (visit, page) => {
  await visit.openSet();
  await visit.color([0, 255, 0], { selector: "#passes li:nth-child(1) canvas" });
  await visit.color([10, 1, 0], { selector: "#passes li:nth-child(2) canvas" });
  await visit.click("1 tint");
  const signs = { glsl: "#version 450", hlsl: "cbuffer", msl: "metal_stdlib", wgsl: "@fragment" };
  for (const [language, text] of Object.entries(signs)) {
    await page.getByLabel("Language").selectOption(language);
    await page.locator("#code", { hasText: text }).filter({ hasText: "RED" }).waitFor();
  }
});

visiting("The tuned preset, the edits, a pack and a screenshot are downloaded", async (visit, page) => {
  await visit.openSet();
  await visit.click("Edits");
  await visit.alert("no file has been edited");
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await page.getByLabel("Viewport").selectOption("640x480");
  await visit.edit("set/shaders/tint.slang", tinted(7));
  await visit.color([90, 7, 0]);

  const drawn = async (button) => {
    const { name, bytes } = await visit.download(button);
    const out = `${folder.path}/out.png`;
    halation(["render", folder.write(`copy/set/${name}`, bytes), "--input", `${folder.path}/red.png`, "--output", out]);
    return pixel(PNG.sync.read(readFileSync(out)), 0, 0);
  };
  for (const [path, text] of Object.entries(SET)) folder.write(`copy/${path}`, text);
  assert.deepEqual(await drawn("Preset"), [90, 1, 0]);
  assert.deepEqual(await drawn("Pack"), [90, 7, 0]);
  const edits = Object.entries(unzipSync((await visit.download("Edits")).bytes));
  assert.deepEqual(
    edits.map(([path, bytes]) => [path, strFromU8(bytes)]),
    [["set/shaders/tint.slang", tinted(7)]],
  );
  const screenshot = PNG.sync.read((await visit.download("Screenshot")).bytes);
  assert.deepEqual([screenshot.width, screenshot.height, pixel(screenshot, 5, 5)], [640, 480, [90, 7, 0]]);
});

visiting("Files, edits and values survive a reload, until they are forgotten", async (visit, page) => {
  await visit.openSet();
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.edit("set/shaders/tint.slang", tinted(7));
  await visit.color([90, 7, 0]);
  await page.reload();
  await visit.color([90, 7, 0]);
  await visit.click("Forget my files and edits");
  await visit.status("crt.slangp is ready");
  await page.reload();
  await visit.status("crt.slangp is ready");
  assert.equal(await page.locator("#presets option").count(), 1);
});

visiting("Names and labels stay text", async (visit, page) => {
  folder.write(
    `${MARKUP}.slang`,
    tinted(3, MARKUP).replace("void main() {\n", "void main() { float unset; unset += 1.0;\n"),
  );
  await visit.drop(`${MARKUP}.slang`);
  await visit.status(`${MARKUP}.slang is ready`);
  for (const id of ["presets", "parameters", "passes", "problems", "file"])
    assert.ok((await page.locator(`#${id}`).textContent()).includes("img src=x onerror"), id);
  assert.equal(await page.locator("img").count(), 1);
});

visiting("It works by keyboard", async (visit, page) => {
  const tabTo = async (selector) => {
    for (
      let presses = 0;
      !(await page.evaluate((wanted) => document.activeElement.matches(wanted), selector));
      ++presses
    ) {
      assert.ok(presses < 60, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  const choosing = page.waitForEvent("filechooser");
  await tabTo("#open-folder");
  const [chooser] = await Promise.all([choosing, page.keyboard.press("Enter")]);
  await chooser.setFiles(`${folder.path}/set`);
  await visit.status("one.slangp is ready");
  await tabTo("#presets");
  await page.keyboard.press("ArrowDown");
  await visit.status("two.slangp is ready");
  await tabTo("#parameters [type=range]");
  await page.keyboard.press("End");
  await visit.color([255, 2, 0]);
  await tabTo("#parameters-tab");
  await page.keyboard.press("ArrowRight");
  await tabTo("#editor .cm-content");
  await tabTo("#save-pack");
});

visiting(
  "It fits a phone's width",
  async (visit, page) => {
    for (const tab of ["Parameters", "Editor", "Code"]) {
      await visit.click(tab, "tab");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
    assert.ok((await page.locator("#picture").boundingBox()).width > 350);
  },
  { viewport: { width: 360, height: 740 } },
);

visiting("A missing file is named", async (visit, page) => {
  await visit.drop("set/one.slangp");
  await visit.status(/one\.slangp does not load.*green\.slang/);
  assert.match(await page.locator("#problems").textContent(), /file-not-found/);
});

visiting(
  "Without WebGL 2 it says so, and still compiles",
  async (visit) => {
    await visit.alert("no WebGL 2");
    await visit.status("crt.slangp is ready");
    assert.ok((await visit.download("Pack")).bytes.length > 1000);
  },
  {
    prepare: (page) =>
      page.addInitScript(() => {
        const { getContext } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
        };
      }),
  },
);

visiting(
  "Without the compiler's file it says so",
  async (visit, page) => {
    await visit.status("cannot load the compiler from compiler.wasm");
    // Emscripten also reports that as an uncaught error of the worker.
    page.complaints = page.complaints.filter((text) => !text.startsWith("Aborted"));
  },
  { prepare: (page) => page.context().route("**/compiler.wasm", (route) => route.fulfill({ status: 404 })) },
);

visiting("A passing fault costs neither the open file nor a value", async (visit, page) => {
  await visit.openSet();
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.edit("set/shaders/tint.slang", shader());
  await visit.color([0, 255, 0]);
  await visit.edit("set/shaders/tint.slang", shader({ header: '#include "half-typed' }));
  await visit.status("does not load");
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(tinted(7));
  await visit.color([90, 7, 0]);
});
