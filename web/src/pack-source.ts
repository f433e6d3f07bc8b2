import { meansMissing } from "./answers.js";
import { failure } from "./errors.js";

/** A pack's address or its bytes. It must hold code for "glsl:300es". */
export type PackSource = string | URL | Blob | ArrayBuffer | Uint8Array;

export async function readPack(source: PackSource, signal: AbortSignal): Promise<Uint8Array> {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  const unreachable = (cause: unknown): never => {
    throw failure("io-error", `cannot fetch the pack: ${String(cause)}`, String(source));
  };
  const response = await fetch(source, { signal }).catch(unreachable);
  if (meansMissing(response.status, response.headers.get("Content-Type")))
    throw failure("file-not-found", "the server has no such pack", String(source));
  if (!response.ok) unreachable(`the server answers ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer().catch(unreachable));
}
