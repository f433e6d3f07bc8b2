// The playground, as a visitor uses it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { PNG } from "pngjs";
import { Folder, SITE, halation, launch, openPage, pixel, png, serve, shader, tinted } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SET = {
  "set/one.slangp": "shaders = 2\nshader0 = shaders/green.slang\nshader1 = shaders/tint.slang\n",
  "set/two.slangp": "shaders = 1\nshader0 = shaders/grouped.slang\n",
  "set/shaders/green.slang": shader({ main: "FragColor = vec4(0, 1, 0, 1);" }),
  "set/shaders/tint.slang": tinted(1),
  "set/shaders/grouped.slang": shader({
    header: `#pragma parameter TITLE "=== Colours ===" 0 0 0 0
             #pragma parameter RED "Red" 10 0 255 1
             #pragma parameter BLUE "Blue" 0 0 1 1`.replace(/^ +/gm, ""),
    members: "float RED; float BLUE;",
    main: "FragColor = vec4(RED / 255.0, 2.0 / 255.0, BLUE, 1);",
  }),
};

const folder = new Folder();
let server, browser;
before(async () => {
  server = await serve({ site: SITE });
  browser = await launch();
  for (const [path, text] of Object.entries(SET)) folder.write(path, text);
  folder.write("copy.slang", shader());
  folder.write(
    "red.png",
    png(8, 6, () => [200, 0, 0]),
  );
});
after(async () => {
  await browser.close();
  server.close();
  folder.remove();
});

class Visit {
  constructor(page) {
    this.page = page;
  }

  status(text) {
    return this.page.getByRole("status").filter({ hasText: text }).waitFor();
  }

  alert(text) {
    return this.page.getByRole("alert").filter({ hasText: text }).waitFor();
  }

  click(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).click();
  }

  /** Drags files or folders of the disk onto the page. */
  async drop(...names) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => `${folder.path}/${name}`), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 99, y: 99, data });
  }

  async openSet() {
    await this.drop("set");
    await this.status("one.slangp is ready");
  }

  async picture(selector = "#picture") {
    return PNG.sync.read(await this.page.locator(selector).first().screenshot());
  }

  /** Waits until the screen has this colour, at a share of the element's width. */
  async color(expected, { across = 0.5, selector = "#picture", within = 0 } = {}) {
    let color;
    for (const end = Date.now() + 60_000; Date.now() < end;) {
      const picture = await this.picture(selector);
      color = pixel(picture, picture.width * across, picture.height / 2);
      if (color.every((value, i) => Math.abs(value - expected[i]) <= within)) return;
    }
    assert.deepEqual(color, expected);
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async edit(path, text) {
    await this.click("Editor", "tab");
    await this.page.getByLabel("File", { exact: true }).selectOption(path);
    await this.page.getByRole("textbox", { name: path }).click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }
}

/** The page starts paused unless the options say otherwise, since a software GPU is slow. */
function visiting(name, body, { prepare, ...options } = {}) {
  test(name, { timeout: 600_000 }, async (t) => {
    const page = await openPage(browser, "", {
      reducedMotion: "reduce",
      viewport: { width: 1200, height: 640 },
      ...options,
    });
    t.after(() => page.context().close());
    page.context().on("request", (request) => {
      const isOwn = request.url().replace("blob:", "").startsWith(server.url) && request.method() === "GET";
      if (!isOwn) page.complaints.push(`a request to ${request.url()}`);
    });
    page.on("dialog", (dialog) =>
      dialog.type() === "confirm" ? dialog.accept() : page.complaints.push(dialog.message()),
    );
    await prepare?.(page);
    await page.goto(`${server.url}/site/index.html`);
    const visit = new Visit(page);
    if (!prepare) await visit.status("crt.slangp is ready");
    await body(visit, page);
    assert.deepEqual(page.complaints, []);
  });
}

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

visiting("Each pass has a thumbnail, and its code in three languages", async (visit, page) => {
  await visit.openSet();
  await visit.color([0, 255, 0], { selector: "#passes li:nth-child(1) canvas" });
  await visit.color([10, 1, 0], { selector: "#passes li:nth-child(2) canvas" });
  await visit.click("1 tint");
  for (const [language, text] of Object.entries({ glsl: "#version 450", hlsl: "cbuffer", msl: "metal_stdlib" })) {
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

visiting("Two tabs keep each other's edits", async (visit, page) => {
  await visit.openSet();
  const other = new Visit(await page.context().newPage());
  await other.page.goto(page.url());
  await other.status("one.slangp is ready");
  await visit.edit("set/shaders/tint.slang", tinted(7));
  await other.edit("set/shaders/green.slang", shader());
  await other.page.reload();
  await other.color([10, 7, 0]);
});
