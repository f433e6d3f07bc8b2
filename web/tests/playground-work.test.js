// The playground loses none of a visitor's work.
import assert from "node:assert/strict";
import { halation, pixel, png, shader, tinted } from "./support.js";
import { SET, folder, visiting, writeZip } from "./visit.js";

const TINT = "set/shaders/tint.slang";
const MAIN = "shaders = 1\nshader0 = shaders/main.slang\n";

/** Keeps the database busy until `release`, as a slow disk would. */
function holdDatabase(page) {
  return page.evaluate(async () => {
    const opening = indexedDB.open("halation-playground");
    await new Promise((onsuccess) => Object.assign(opening, { onsuccess }));
    const store = opening.result.transaction("workspace", "readwrite").objectStore("workspace");
    window.isHeld = true;
    const hold = () => window.isHeld && (store.count().onsuccess = hold);
    hold();
  });
}

function release(page) {
  return page.evaluate(() => (window.isHeld = false));
}

visiting("Two tabs keep each other's edits, to different files and to one", async (visit) => {
  await visit.openSet();
  const other = await visit.anotherTab();
  await other.edit("set/shaders/green.slang", shader());
  await other.openFile(TINT);
  await visit.append(TINT, "// first\n");
  await other.editorHas("// first");
  await other.append(TINT, "// second\n");
  await visit.editorHas("// second");
  await visit.append(TINT, "// third\n");
  await other.editorHas("// third");
  await other.page.reload();
  await other.status("is ready");
  const edits = await other.unzip("Edits");
  assert.equal(String(edits[TINT]), `${tinted(1)}// first\n// second\n// third\n`);
  assert.equal(String(edits["set/shaders/green.slang"]), shader());
});

for (const [answer, green] of [
  ["Keep this tab's", 8],
  ["Take the other tab's", 7],
]) {
  visiting(`Two tabs that change a file at once are asked: ${answer}`, async (visit, page) => {
    await visit.openSet();
    const other = await visit.anotherTab();
    await holdDatabase(page);
    await visit.edit(TINT, tinted(7));
    await other.edit(TINT, tinted(8));
    await release(page);
    await other.alert("Another tab changed this file");
    await visit.color([10, 7, 0]);
    await other.page.reload();
    await other.alert("Another tab changed this file");
    await other.editorHas("RED, 8");
    await other.click(answer);
    for (const tab of [visit, other]) await tab.color([10, green, 0]);
    await page.reload();
    await visit.color([10, green, 0]);
  });
}

visiting("Two tabs keep each other's values", async (visit, page) => {
  await visit.openSet();
  await visit.choose("set/two.slangp");
  const other = await visit.anotherTab();
  await holdDatabase(page);
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await other.page.getByRole("checkbox", { name: "Blue" }).check();
  await release(page);
  for (const tab of [visit, other]) await tab.color([90, 2, 255]);
  assert.equal(await other.page.getByRole("spinbutton", { name: "Red" }).inputValue(), "90");
  await page.reload();
  await visit.color([90, 2, 255]);
  await visit.click("Forget my files and edits");
  await other.status("crt.slangp is ready");
});

visiting("Input that the database has not taken yet survives a reload", async (visit, page) => {
  await visit.openSet();
  await holdDatabase(page);
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.edit(TINT, tinted(7));
  await page.reload();
  await visit.color([90, 7, 0]);
  await visit.append(TINT, "// last");
  await page.reload();
  await visit.status("one.slangp is ready");
  await visit.openFile(TINT);
  await visit.editorHas("// last");
});

visiting("An edit that equals its original is none", async (visit, page) => {
  folder.write("undone/main.slangp", MAIN);
  folder.write("undone/shaders/main.slang", tinted(1).replaceAll("\n", "\r\n"));
  await visit.drop("undone");
  await visit.status("main.slangp is ready");
  await visit.append("undone/shaders/main.slang", " ");
  await page.keyboard.press("Backspace");
  folder.write("undone/shaders/main.slang", tinted(2));
  await visit.drop("undone");
  await visit.color([10, 2, 0]);
  await visit.click("Edits");
  await visit.alert("no file has been edited");
});

visiting("An edit that hides a changed file is named until the visitor decides", async (visit, page) => {
  const path = "hidden/shaders/main.slang";
  const openVersion = async (green) => {
    folder.write(path, tinted(green));
    await visit.drop("hidden");
  };
  const warning = page.locator("#problems button", { hasText: "hides a newer version" });
  folder.write("hidden/main.slangp", MAIN);
  await openVersion(1);
  await visit.status("main.slangp is ready");
  await visit.edit(path, tinted(7));
  await openVersion(2);
  await visit.alert(`hide changes to ${path}`);
  await page.reload();
  await visit.color([10, 7, 0]);
  await warning.click();
  await visit.click("Keep my edit");
  await warning.waitFor({ state: "detached" });
  await openVersion(3);
  await warning.click();
  await visit.click("Take the new file");
  await visit.color([10, 3, 0]);
});

visiting("Edits and values belong to their zip", async (visit, page) => {
  const zip = (name, green) => writeZip(name, { "main.slangp": MAIN, "shaders/main.slang": tinted(green) });
  await visit.drop(zip("first.zip", 1));
  await visit.color([10, 1, 0]);
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.edit("shaders/main.slang", tinted(7));
  await visit.drop(zip("second.zip", 2));
  await visit.color([10, 2, 0]);
  await visit.drop(zip("second.zip", 3));
  await visit.color([10, 3, 0]);
  await visit.edit("second/shaders/main.slang", tinted(8));
  assert.deepEqual(await visit.unzip("Edits"), { "shaders/main.slang": Buffer.from(tinted(8)) });
  await page.reload();
  await visit.color([10, 8, 0]);
  await visit.choose("main.slangp");
  await visit.color([90, 7, 0]);
  assert.equal(await page.locator("#presets option").count(), 3);
});

visiting("Edits belong to their folder, even if another has its name", async (visit) => {
  for (const [index, name] of ["alpha", "beta"].entries()) {
    folder.write(`${name}/work/${name}.slangp`, MAIN);
    folder.write(`${name}/work/shaders/main.slang`, tinted(index + 1));
  }
  await visit.drop("alpha/work");
  await visit.status("alpha.slangp is ready");
  await visit.edit("work/shaders/main.slang", tinted(7));
  await visit.drop("beta/work");
  await visit.color([10, 2, 0]);
  await visit.choose("work/alpha.slangp");
  await visit.color([10, 7, 0]);
});

visiting("A preset that is still compiling is downloaded with its values", async (visit, page) => {
  await visit.openSet();
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.choose("set/two.slangp");
  // A load waits for a fence, so it now never ends.
  await page.evaluate(() => {
    const { prototype } = WebGL2RenderingContext;
    prototype.getSyncParameter = () => prototype.UNSIGNALED;
  });
  await page.locator("#presets").selectOption("set/one.slangp");
  const { name, bytes } = await visit.download("Preset");
  await visit.status("Compiling one.slangp");
  assert.equal(name, "one-tuned.slangp");
  assert.match(String(bytes), /^RED = "?90/m);
});

visiting("An edited file keeps its encoding, its byte order mark and its line endings", async (visit) => {
  const latin = Buffer.from(`${tinted(1)}// Café\n`.replaceAll("\n", "\r\n"), "latin1");
  const marked = Buffer.from(`\uFEFF# Café\n${MAIN}`);
  await visit.drop(writeZip("encodings.zip", { "main.slangp": marked, "shaders/main.slang": latin }));
  await visit.status("main.slangp is ready");
  await visit.append("main.slangp", "# né\n");
  await visit.append("shaders/main.slang", "// né\n");
  await visit.editorHas("Café");
  assert.deepEqual(await visit.unzip("Edits"), {
    "main.slangp": Buffer.concat([marked, Buffer.from("# né\n")]),
    "shaders/main.slang": Buffer.concat([latin, Buffer.from("// né\r\n", "latin1")]),
  });
  await visit.append("shaders/main.slang", "// 光");
  assert.match(String((await visit.unzip("Edits"))["shaders/main.slang"]), /Café[^]*né\r\n\/\/ 光$/);
});

visiting("The whole example is downloaded with its edits and values, and passes the check", async (visit, page) => {
  await page.locator("#parameters [type=range]").first().press("Home");
  await visit.append("example/shaders/glow.inc", "// mine\n");
  const files = await visit.unzip("All files");
  for (const [path, bytes] of Object.entries(files)) folder.write(`whole/${path}`, bytes);
  assert.match(String(files["example/shaders/glow.inc"]), /\/\/ mine\n$/);
  for (const name of ["crt", "crt-tuned"]) halation(["check", `${folder.path}/whole/example/${name}.slangp`]);
});

visiting("The page's own downloads open again", async (visit, page) => {
  await visit.openSet();
  await page.getByRole("slider", { name: "Red" }).fill("90");
  await visit.edit(TINT, tinted(7));
  await visit.append("set/one.slangp", "# mine\n");
  const downloads = [await visit.download("Preset"), await visit.download("Edits")];
  for (const { name, bytes } of downloads) folder.write(name, bytes);
  await visit.click("Forget my files and edits");
  await visit.openSet();
  await visit.choose("example/crt.slangp");
  await visit.drop("one-tuned.slangp");
  await visit.color([90, 1, 0]);
  await visit.drop("one-edits.zip");
  await visit.color([90, 7, 0]);
});

visiting("A picture is kept, forgotten, and found in a folder or a zip", async (visit, page) => {
  const openCopy = async () => {
    await visit.drop("copy.slang");
    await visit.status("copy.slang is ready");
  };
  await openCopy();
  const example = await visit.picture();
  const exampleColor = pixel(example, example.width / 2, example.height / 2);
  await visit.drop("red.png");
  await visit.color([200, 0, 0]);
  await page.reload();
  await visit.color([200, 0, 0]);
  await visit.click("Forget my files and edits");
  await openCopy();
  await visit.color(exampleColor);
  await page.reload();
  await visit.color(exampleColor);

  const plain = (color) => png(8, 6, () => color);
  folder.write("shots/day one/a.png", plain([0, 200, 0]));
  await visit.drop("shots");
  await visit.color([0, 200, 0]);
  await visit.drop(writeZip("shots.zip", { "notes.txt": "", "inner/b.PNG": plain([0, 0, 200]) }));
  await visit.color([0, 0, 200]);
});

/** Stores records as version 1.1 did. A file is given as a list of bytes. */
async function storeAsVersion11(records) {
  const opening = indexedDB.open("halation-playground");
  opening.onupgradeneeded = () => opening.result.createObjectStore("workspace");
  await new Promise((onsuccess) => Object.assign(opening, { onsuccess }));
  const transaction = opening.result.transaction("workspace", "readwrite");
  for (const [key, value] of records)
    transaction.objectStore("workspace").put(key[0] === "file" ? new Blob([Uint8Array.from(value)]) : value, key);
  await new Promise((oncomplete) => Object.assign(transaction, { oncomplete }));
}

const latinTint = (green) => `${tinted(green)}// Café\n`.replaceAll("\n", "\r\n");

visiting(
  "Work that version 1.1 stored opens whole",
  async (visit, page) => {
    for (let start = 0; start < 2; ++start) {
      await visit.status("two.slangp is ready");
      await visit.color([70, 2, 255]);
      await visit.choose("set/one.slangp");
      await visit.color([90, 7, 0]);
      assert.deepEqual(await visit.unzip("Edits"), {
        "example/shaders/glow.inc": Buffer.from("// mine\n"),
        [TINT]: Buffer.from(latinTint(7), "latin1"),
      });
      assert.doesNotMatch(await page.locator("#problems").textContent(), /hides/);
      await visit.choose("set/two.slangp");
      await page.reload();
    }
    await visit.color([70, 2, 255]);
    await visit.click("Reset all");
    await page.reload();
    await visit.color([10, 2, 0]);
  },
  {
    async prepare(page, origin) {
      await page.goto(origin);
      const files = Object.entries({ ...SET, [TINT]: latinTint(1) });
      await page.evaluate(storeAsVersion11, [
        ...files.map(([path, text]) => [["file", path], [...Buffer.from(text, "latin1")]]),
        [["edit", TINT], latinTint(7).replace("é", "\uFFFD")],
        [["edit", "set/shaders/green.slang"], SET["set/shaders/green.slang"]],
        [["edit", "example/shaders/glow.inc"], "// mine\n"],
        [["values", "set/one.slangp"], { RED: 90, GONE: 1 }],
        [["values", "set/two.slangp"], { RED: 70, BLUE: 1 }],
        [["preset", ""], "set/two.slangp"],
      ]);
    },
  },
);
