// A visitor of the playground, and the files that the visitor has.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { PNG } from "pngjs";
import { Folder, SITE, launch, openPage, pixel, png, serve, shader, tinted } from "./support.js";

export const SET = {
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

export const folder = new Folder();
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

export class Visit {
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

  /** Returns the files of a downloaded zip. */
  async unzip(name) {
    const files = Object.entries(unzipSync((await this.download(name)).bytes));
    return Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes)]));
  }

  async choose(path, outcome = "is ready") {
    await this.page.locator("#presets").selectOption(path);
    await this.status(`${path.split("/").at(-1)} ${outcome}`);
  }

  /** Opens the page in another tab of the same browser. */
  async anotherTab() {
    const other = new Visit(await this.page.context().newPage());
    other.page.on("pageerror", (error) => this.page.complaints.push(error.message));
    await other.page.goto(this.page.url());
    await other.status("is ready");
    return other;
  }

  async openFile(path) {
    await this.click("Editor", "tab");
    await this.page.getByLabel("File", { exact: true }).selectOption(path);
    await this.page.getByRole("textbox", { name: path }).click();
  }

  /** Waits until the editor holds this text. */
  editorHas(text) {
    return this.page.locator("#editor .cm-content", { hasText: text }).waitFor();
  }

  async append(path, text) {
    await this.openFile(path);
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  async edit(path, text) {
    await this.openFile(path);
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }
}

/** The page starts paused unless the options say otherwise, since a software GPU is slow. */
export function visiting(name, body, { prepare, ...options } = {}) {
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
    await prepare?.(page, server.url);
    await page.goto(`${server.url}/site/index.html`);
    const visit = new Visit(page);
    if (!prepare) await visit.status("crt.slangp is ready");
    await body(visit, page);
    assert.deepEqual(page.complaints, []);
  });
}

/** Writes a zip of strings or bytes among the visitor's files, and returns its name. */
export function writeZip(name, files) {
  folder.write(
    name,
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]))),
  );
  return name;
}
