// The playground shows what is in force, and its controls stay within reach.
import assert from "node:assert/strict";
import { pixel, png, shader, tinted } from "./support.js";
import { folder, visiting } from "./visit.js";

const FINE = shader({
  header: '#pragma parameter FINE "Fine" 0.031 0 0.255 0.01',
  members: "float FINE;",
  main: "FragColor = vec4(FINE * 1000.0 / 255.0, 0, 0, 1);",
});

async function openShader(visit, name, text) {
  folder.write(name, text);
  await visit.drop(name);
  await visit.status(`${name} is ready`);
}

/** This is WCAG 2's relative luminance. */
function luminance(color) {
  const linear = color
    .map((value) => value / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

visiting("What stays from an earlier preset has that preset's name", async (visit, page) => {
  folder.write("typo.slang", tinted("nothing"));
  await visit.openSet();
  await visit.drop("typo.slang");
  await visit.status(/typo\.slang does not load.*picture is of one\.slangp/);
  for (const tab of ["Parameters", "Code"]) {
    await visit.click(tab, "tab");
    assert.ok(await page.locator("aside").getByText("one.slangp, as it last loaded").isVisible());
  }
  assert.equal((await visit.download("Screenshot")).name, "one.png");
});

visiting("A preset that loads but cannot draw leaves the earlier preset's name and sliders", async (visit) => {
  folder.write("vast/pass.slang", tinted(7));
  folder.write("vast/vast.slangp", "shaders = 1\nshader0 = pass.slang\nscale_type0 = source\nscale0 = 10000");
  await visit.openSet();
  await visit.drop("vast");
  await visit.status(/vast\.slangp does not load.*picture is of one\.slangp/);
});

visiting(
  "The chosen preset's name has a contrast of 4.5, with the focus and without",
  async (visit, page) => {
    const contrast = async () => {
      const picture = await visit.picture("#presets option:checked");
      const row = Array.from({ length: picture.width - 40 }, (_, x) => pixel(picture, x + 20, picture.height * 0.55));
      const levels = row.map(luminance);
      return (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05);
    };
    await visit.openSet();
    await page.getByRole("option", { name: "two", exact: true }).click();
    assert.ok((await contrast()) >= 4.5);
    await page.getByLabel("Search presets").focus();
    assert.ok((await contrast()) >= 4.5);
  },
  { deviceScaleFactor: 2 },
);

visiting("A viewport of another shape keeps the picture's own, on both sides of the split", async (visit, page) => {
  await visit.openSet();
  await visit.drop("red.png");
  await page.getByLabel("Viewport").selectOption("1280x720");
  await visit.click("Before and after");
  // A picture of 4:3 covers the middle three quarters.
  for (const [across, color] of [
    [0.11, [0, 0, 0]],
    [0.14, [200, 0, 0]],
    [0.86, [10, 1, 0]],
    [0.89, [0, 0, 0]],
  ])
    await visit.color(color, { across });
});

visiting("A number box shows the value in force, and marks one out of range", async (visit, page) => {
  await openShader(visit, "fine.slang", FINE);
  const box = page.getByRole("spinbutton", { name: "Fine" });
  const enter = async (text) => {
    await box.fill("");
    await box.pressSequentially(text);
    await box.blur();
    return [await box.inputValue(), await box.getAttribute("aria-invalid")];
  };
  assert.deepEqual(await enter("0,05"), ["0.05", "false"]);
  await visit.color([50, 0, 0]);
  for (const text of ["", "much"]) assert.deepEqual(await enter(text), ["0.05", "false"]);
  await box.fill("");
  assert.equal(await box.getAttribute("placeholder"), "0.05");
  assert.deepEqual(await enter("99"), ["99", "true"]);
  await page.reload();
  await page.getByText("99 is outside the range of 0 to 0.255").waitFor();
});

visiting("Arrow keys move by whole steps from the value, up to the maximum", async (visit, page) => {
  await openShader(visit, "fine.slang", FINE);
  const [box, slider] = ["spinbutton", "slider"].map((role) => page.getByRole(role, { name: "Fine" }));
  for (const control of [box, slider]) {
    const after = async (...keys) => {
      for (const key of keys) await control.press(key);
      return box.inputValue();
    };
    assert.equal(await after("ArrowUp"), "0.041");
    assert.equal(await after("ArrowDown"), "0.031");
    assert.equal(await after("PageUp", "PageUp", "ArrowUp", "ArrowUp", "ArrowUp"), "0.255");
    await visit.click("Reset Fine");
  }
  await slider.fill("0.123");
  assert.equal(await box.inputValue(), "0.12");
  await slider.press("End");
  await visit.color([255, 0, 0]);
});

visiting("A switch's label toggles it", async (visit, page) => {
  await visit.openSet();
  await visit.choose("set/two.slangp");
  await page.locator("label", { hasText: "Blue" }).click();
  await visit.color([10, 2, 255]);
});

visiting(
  "At a phone's width the picture stays in view while the last slider moves",
  async (visit, page) => {
    const slider = page.locator("#parameters [type=range]").last();
    await slider.click();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const [picture, control] = [await page.locator("#picture").boundingBox(), await slider.boundingBox()];
    assert.ok(picture.y >= 0 && picture.height > 200);
    assert.ok(picture.y + picture.height <= control.y && control.y + control.height <= 740);
    assert.ok(await page.evaluate(() => document.elementFromPoint(180, 100).closest("#picture") !== null));
  },
  { viewport: { width: 360, height: 740 } },
);

visiting("Of a partial collection, a preset that loads is chosen, with advice on the rest", async (visit, page) => {
  folder.write("tubes/a.slangp", "shaders = 1\nshader0 = ../blurs/blur.slang");
  folder.write("tubes/b.slangp", "shaders = 1\nshader0 = b.slang");
  folder.write("tubes/b.slang", '#version 450\n#include "../common/body.inc"');
  folder.write("common/body.inc", tinted(5).replace("#version 450", ""));
  folder.write("blurs/blur.slang", tinted(6));
  await visit.drop("tubes", "common");
  await visit.status("b.slangp is ready");
  await visit.alert(/blurs\/blur\.slang.*open the missing file's folder/);
  await visit.choose("tubes/a.slangp", "does not load");
  assert.match(await page.locator("#problems").textContent(), /open the missing file's folder/);
  await visit.drop("blurs");
  await visit.color([10, 6, 0]);
});

visiting("A picture that the preset misses becomes its texture", async (visit) => {
  const declarations = "layout(binding = 2) uniform sampler2D Lut;";
  folder.write("graded/lut.slang", shader({ main: "FragColor = texture(Lut, vec2(0.5));", declarations }));
  folder.write("graded/lut.slangp", "shaders = 1\nshader0 = lut.slang\ntextures = Lut\nLut = ../tables/lut.png");
  folder.write(
    "tables/lut.png",
    png(2, 2, () => [1, 2, 3]),
  );
  await visit.drop("graded");
  await visit.status("lut.slangp does not load");
  await visit.drop("tables");
  await visit.color([1, 2, 3]);
});

visiting("The split's line stays in view at any zoom, and can be dragged", async (visit, page) => {
  await visit.openSet();
  await visit.drop("red.png");
  await page.getByLabel("Zoom").selectOption("4");
  await visit.click("Before and after");
  const splitsAt = async (share) => {
    await visit.color([200, 0, 0], { across: share - 0.05, selector: "#window" });
    await visit.color([10, 1, 0], { across: share + 0.05, selector: "#window" });
  };
  await page.locator("#window").evaluate((box) => box.scrollTo(0, 0));
  await splitsAt(0.5);
  const { x, y, width, height } = await page.locator("#window").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.2, y + height / 2);
  await page.mouse.up();
  await splitsAt(0.2);
  await page.getByLabel("Where before meets after").fill("90");
  await splitsAt(0.9);
});

const TRAILS = {
  history: ["OriginalHistory1", "mix(texture(Source, uv), texture(OriginalHistory1, uv), 0.5)"],
  feedback: ["PassFeedback0", "mix(texture(Source, uv), texture(PassFeedback0, uv), 0.75)"],
};
for (const [kind, [sampler, color]] of Object.entries(TRAILS)) {
  visiting(`While paused, a new picture or preset with ${kind} looks as it would running`, async (visit) => {
    const declarations = `layout(binding = 2) uniform sampler2D ${sampler};`;
    folder.write(`${kind}/trail.slang`, shader({ main: `FragColor = ${color};`, declarations }));
    folder.write(`${kind}/copy.slang`, shader());
    folder.write(`${kind}/trail.slangp`, "shaders = 2\nshader0 = trail.slang\nshader1 = copy.slang");
    folder.write(
      "blue.png",
      png(8, 6, () => [0, 0, 200]),
    );
    await visit.drop("red.png");
    await visit.drop(kind);
    await visit.color([200, 0, 0], { within: 3 });
    await visit.click("Pause");
    await visit.picture();
    await visit.click("Pause");
    await visit.drop("blue.png");
    await visit.color([0, 0, 200], { within: 3 });
  });
}

visiting(
  "A long status is shown whole",
  async (visit, page) => {
    const name = "a-preset-with-a-long-name-".repeat(4);
    folder.write(`${name}.slangp`, `shaders = 1\nshader0 = ${name}.slang`);
    await visit.drop(`${name}.slangp`);
    await visit.status("does not load");
    const isWhole = (line) =>
      line.scrollWidth <= line.clientWidth &&
      line.scrollHeight <= line.clientHeight &&
      line.getBoundingClientRect().bottom <= innerHeight;
    assert.ok(await page.getByRole("status").evaluate(isWhole));
  },
  { viewport: { width: 1100, height: 640 } },
);

visiting("An error's banner and the parameter search end with their preset", async (visit, page) => {
  await visit.openSet();
  await page.getByLabel("Search parameters").fill("nothing");
  await visit.click("Edits");
  await visit.alert("no file has been edited");
  await visit.choose("set/two.slangp");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(await page.getByLabel("Search parameters").inputValue(), "");
  assert.deepEqual(await page.locator(".parameter label").allTextContents(), ["Red", "Blue"]);
});

visiting("Each file keeps its scroll position", async (visit, page) => {
  const notes = Array.from({ length: 300 }, (_, line) => `// note ${line}.\n`).join("");
  folder.write("long/long.slang", shader() + notes);
  folder.write("long/long.slangp", "shaders = 1\nshader0 = long.slang");
  await visit.drop("long");
  await visit.status("long.slangp is ready");
  const chooser = page.getByLabel("File", { exact: true });
  const scroller = page.locator("#editor .cm-scroller");
  await visit.openFile("long/long.slang");
  await scroller.evaluate((box) => (box.scrollTop = 2700));
  await visit.editorHas("note 150.");
  const line = page.getByText("// note 150.");
  const { y } = await line.boundingBox();
  await chooser.selectOption("long/long.slangp");
  await visit.editorHas("shader0");
  await chooser.selectOption("long/long.slang");
  await visit.editorHas("note 150.");
  assert.ok(Math.abs((await line.boundingBox()).y - y) < 2);
});

visiting("An edited shader stays in the list when its preset fails", async (visit, page) => {
  await visit.openSet();
  await visit.edit("set/shaders/tint.slang", tinted(7));
  await visit.edit("set/one.slangp", "shaders = 1\nshader0 = absent.slang");
  await page.reload();
  await visit.status("one.slangp does not load");
  await visit.openFile("set/shaders/tint.slang");
  await visit.editorHas("RED, 7");
});
