import { Compiler, createPlayer } from "halation";
import { unzip } from "./opening.js";
import { attempt, byId, messageOf, notify, onClick } from "./page.js";
import { Playground } from "./playground.js";
import { movingScene } from "./scenes.js";
import { Workspace } from "./workspace.js";

async function start(): Promise<void> {
  const compiler = new Compiler();
  const response = await fetch("example.zip");
  if (!response.ok) throw new Error("example.zip is missing from the server");
  const example = await unzip(await response.blob());
  const workspace = new Workspace(example);
  await workspace.restore().catch((cause: unknown) => notify(`Cannot bring back your files: ${messageOf(cause)}`));

  const canvas = byId("after", HTMLCanvasElement);
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) notify("This browser has no WebGL 2, so presets cannot be drawn. You can still edit, check and pack them.");
  canvas.addEventListener("webglcontextlost", () =>
    notify("The browser has reset the GPU. The picture returns with it."),
  );
  canvas.addEventListener("webglcontextrestored", () => notify(""));
  const player = gl ? await createPlayer(gl, { compiler, inspectPasses: true, resetsState: true }) : undefined;
  new Playground(workspace, compiler, player, await movingScene(example.get("example/scene.png") ?? new Blob()));
}

onClick("dismiss", () => notify(""));
attempt("start", start());
