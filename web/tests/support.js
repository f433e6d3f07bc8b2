// A server on this machine's loopback address, headless Chromium, and shaders to try.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = resolve(import.meta.dirname, "../..");
export const SITE = `${ROOT}/build-web/playground`;

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** Serves each folder of `mounts` under its name, with no special header. "/" is an empty page. */
export async function serve(mounts) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
    requests.push(path);
    const [, mount, ...rest] = path.split("/");
    try {
      if (rest.includes("..")) throw new Error("outside");
      const body =
        path === "/" ? "<!doctype html><link rel=icon href=data:,>" : readFileSync(join(mounts[mount], ...rest));
      response.writeHead(200, { "Content-Type": TYPES[extname(path) || ".html"] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--disable-quic", ...flags] });
}

/** Opens a page in a fresh profile. Its `complaints` are its uncaught errors and WebGL's warnings. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(error.message));
  page.on(
    "console",
    (message) => /INVALID_|Content Security/.test(message.text()) && page.complaints.push(message.text()),
  );
  if (url) await page.goto(url);
  return page;
}

export class Folder {
  path = mkdtempSync(join(tmpdir(), "halation-web-"));

  write(name, content) {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  remove() {
    rmSync(this.path, { recursive: true });
  }
}

/** Runs this machine's own command, and returns its output. */
export function halation(args, options = {}) {
  return execFileSync(`${ROOT}/build/bin/halation`, [...args, "--no-cache"], {
    encoding: "utf8",
    timeout: 400_000,
    ...options,
  });
}

/** `main` is on line 15, unless `header` or `declarations` have line breaks. */
export function shader({
  main = "FragColor = texture(Source, uv);",
  header = "",
  members = "",
  declarations = "",
} = {}) {
  return `#version 450
${header}
layout(std140, set = 0, binding = 0) uniform UBO { mat4 MVP; ${members} };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
${declarations}
void main() {
${main}
}
`;
}

/** Red is the parameter RED, and green tells one shader from another. */
export function tinted(green, label = "Red") {
  const header = `#pragma parameter RED "${label}" 10 0 255 1`;
  return shader({ main: `FragColor = vec4(RED, ${green}, 0, 255) / 255.0;`, members: "float RED;", header });
}

export function png(width, height, colorAt) {
  const picture = new PNG({ width, height });
  for (let i = 0; i < width * height; ++i) picture.data.set([...colorAt(i % width, Math.floor(i / width)), 255], 4 * i);
  return PNG.sync.write(picture);
}

export function pixel({ width, data }, x, y) {
  const at = 4 * (Math.floor(y) * width + Math.floor(x));
  return [...data.slice(at, at + 3)];
}

/** Returns the peak signal-to-noise ratio of two RGBA pictures' colours, in decibels. */
export function psnr(first, second) {
  const squares = first.reduce((sum, value, i) => sum + (i % 4 === 3 ? 0 : (value - second[i]) ** 2), 0);
  return 10 * Math.log10((255 ** 2 * first.length * 0.75) / squares);
}
