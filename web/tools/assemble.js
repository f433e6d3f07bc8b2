// Completes dist/ with the WebAssembly modules, and makes the playground's site in build-web/playground/.
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { zipSync } from "fflate";

process.chdir(`${import.meta.dirname}/..`);
const site = "../build-web/playground";

for (const [module, folder] of Object.entries({ compiler: "build-web", player: "build-web-packs" })) {
  for (const kind of ["js", "wasm"]) cpSync(`../${folder}/bin/${module}.${kind}`, `dist/wasm/${module}.${kind}`);
}
for (const name of ["compiler", "module", "player"]) cpSync(`src/wasm/${name}.d.ts`, `dist/wasm/${name}.d.ts`);

// The modules hold the code of these libraries, whose licences ask to go with it.
const libraries = ["fast_float", "fmt", "glslang", "libjpeg-turbo", "libpng", "SPIRV-Cross", "SPIRV-Headers"];
libraries.push("stb", "utf8proc", "xxHash", "zlib", "zstd");
cpSync("../LICENSE", "dist/licenses/Halation.txt");
for (const name of libraries) cpSync(`../build-sources/${name}/debian/copyright`, `dist/licenses/${name}.txt`);

rmSync(site, { recursive: true, force: true });
cpSync("dist", `${site}/halation`, { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
for (const name of ["index.html", "icon.svg", "style.css"]) cpSync(`playground/${name}`, `${site}/${name}`);
const { metafile } = await build({
  entryPoints: ["playground/main.ts"],
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  plugins: [
    {
      name: "library",
      setup: ({ onResolve }) =>
        onResolve({ filter: /^halation$/ }, () => ({ path: "./halation/index.js", external: true })),
    },
  ],
});
for (const path of Object.keys(metafile.inputs)) {
  const [folder, name] = /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path) ?? [];
  const licence = folder && readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (licence) cpSync(`${folder}/${licence}`, `${site}/licenses/${name}.txt`);
}

const example = readdirSync("../examples/crt", { recursive: true }).filter((path) => /\.(slangp?|inc|png)$/.test(path));
const entries = example.map((path) => [`example/${path}`, readFileSync(`../examples/crt/${path}`)]);
writeFileSync(`${site}/example.zip`, zipSync(Object.fromEntries(entries)));
