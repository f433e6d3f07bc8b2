// The compiler's Web Worker. It runs one job at a time.
import { HalationError, failure } from "../errors.js";
import { calling } from "../wasm/calls.js";
import instantiate from "../wasm/compiler.js";
import { FetchedFiles, type FileSystem, GivenFiles, fileSystemStruct, rooted } from "./file-systems.js";
import { Jobs } from "./jobs.js";
import type { JobRequest, Place, Reply } from "./messages.js";

/** This is also the name of its IndexedDB database. The whole cache is kept in memory too, so it is small. */
const CACHE_FOLDER = "/halation-cache";
const CACHE_BYTES = 16 << 20;

interface Instance {
  jobs: Jobs;
  storeCache(): Promise<unknown>;
}

const givenFiles = new GivenFiles();
let files: FileSystem = givenFiles;
let instance: Promise<Instance> | undefined;

async function start(): Promise<Instance> {
  const module = await instantiate().catch((cause: unknown) => {
    throw failure("io-error", `cannot load the compiler from compiler.wasm: ${String(cause)}`);
  });
  module.FS.mkdir(CACHE_FOLDER);
  module.FS.mount(module.FS.filesystems.IDBFS, {}, CACHE_FOLDER);
  // If the browser refuses to store it, the cache lasts as long as the worker.
  const sync = (fromStorage: boolean): Promise<unknown> =>
    new Promise((done) => module.FS.syncfs(fromStorage, done)).catch(() => undefined);
  await sync(true);
  const context = calling(module, (call) => {
    const options = call.struct("context_options", {
      cache_folder: CACHE_FOLDER,
      cache_capacity: CACHE_BYTES,
      files: fileSystemStruct(module, call, () => files),
    });
    return call.out((out) => module._halation_context_create(options, out));
  });
  return { jobs: new Jobs(module, context), storeCache: () => sync(false) };
}

/** Chooses the files to read, and returns the preset's path among them. */
function enter(place: Place): string {
  if ("url" in place) {
    const url = new URL(place.url);
    files = new FetchedFiles(url);
    try {
      return decodeURIComponent(url.pathname);
    } catch {
      throw failure("bad-argument", "the address has a '%' that is not an escape", place.url);
    }
  }
  givenFiles.update(place.changed, place.removed);
  files = givenFiles;
  return rooted(place.path);
}

async function run({ job, place, args }: JobRequest): Promise<Reply> {
  let path = "";
  try {
    path = enter(place);
    const { jobs } = await (instance ??= start());
    return { result: (jobs[job] as (...all: unknown[]) => unknown).call(jobs, path, ...args) };
  } catch (cause) {
    if (cause instanceof HalationError) return { error: cause.diagnostic };
    // The module has stopped in the middle of its work, so its memory cannot be trusted.
    instance = undefined;
    const isTooDeep = cause instanceof Error && /call stack|recursion/.test(cause.message);
    const error = isTooDeep
      ? failure("limit", "a shader nests too deeply for this browser's stack", path)
      : failure("internal-error", `the compiler stopped: ${String(cause)}`, path);
    return { error: error.diagnostic };
  }
}

let queue: Promise<unknown> = (instance = start()).catch(() => (instance = undefined));
onmessage = ({ data }: MessageEvent<JobRequest>) => {
  queue = queue.then(async () => {
    postMessage(await run(data));
    await instance?.then((started) => started.storeCache()).catch(() => (instance = undefined));
  });
};
