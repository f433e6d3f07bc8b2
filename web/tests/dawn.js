// node dawn.js FOLDER: has Dawn, in Chromium, compile each .wgsl file. The suite corpus-wgsl writes such a folder.
import { readdirSync } from "node:fs";
import { launch, openPage, serve } from "./support.js";

async function complaintsAbout(names) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const complaints = [];
  for (const name of names) {
    const code = await (await fetch(`/code/${name}`)).text();
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    const error = messages.find((each) => each.type === "error");
    if (error) complaints.push(`${name}:${error.lineNum}: ${error.message}`);
  }
  return complaints;
}

const folder = process.argv[2];
const names = readdirSync(folder).filter((name) => name.endsWith(".wgsl"));
const server = await serve({ code: folder });
const browser = await launch("--enable-unsafe-webgpu");
try {
  const page = await openPage(browser, server.url);
  const complaints = await page.evaluate(complaintsAbout, names);
  console.log([...complaints, `Dawn takes ${names.length - complaints.length} of ${names.length} stages.`].join("\n"));
  process.exitCode = names.length > 0 && complaints.length === 0 ? 0 : 1;
} finally {
  await browser.close();
  server.close();
}
