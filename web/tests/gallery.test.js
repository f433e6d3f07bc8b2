// The page that `halation gallery` writes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Folder, halation, launch, openPage, png, tinted } from "./support.js";

test("The gallery's search still applies after going back from a picture", { timeout: 600_000 }, async (t) => {
  const folder = new Folder();
  const browser = await launch();
  t.after(() => browser.close().finally(() => folder.remove()));
  folder.write("presets/tint.slang", tinted(1));
  for (const name of ["amber", "green"]) folder.write(`presets/${name}.slangp`, "shaders = 1\nshader0 = tint.slang");
  const input = folder.write(
    "input.png",
    png(8, 6, () => [9, 9, 9]),
  );
  const out = `${folder.path}/gallery`;
  halation(["gallery", `${folder.path}/presets`, "--input", input, "--out", out, "--size", "64x48"]);

  const page = await openPage(browser, pathToFileURL(`${out}/index.html`).href);
  const cards = page.locator("article:visible");
  await page.getByLabel("Search by name").fill("green");
  await cards.getByRole("link").click();
  await page.waitForURL(/\.(png|jpg)$/);
  await page.goBack();
  assert.equal(await page.getByLabel("Search by name").inputValue(), "green");
  await page.getByText("1 of 2").waitFor();
  assert.match((await cards.allTextContents()).join("|"), /^[^|]*green[^|]*$/);
});
