// The pictures that a preset is tried on.
import type { Size } from "halation";
import { make } from "./page.js";

const MEDIA_TYPES = new Map([
  ...["avif", "bmp", "gif", "jpeg", "png", "webp"].map((ending) => [ending, `image/${ending}`] as const),
  ["jpg", "image/jpeg"],
  ["mkv", "video/x-matroska"],
  ["mov", "video/quicktime"],
  ["mp4", "video/mp4"],
  ["ogv", "video/ogg"],
  ["webm", "video/webm"],
]);

export interface Scene extends Size {
  readonly source: HTMLCanvasElement | HTMLVideoElement | ImageBitmap;
  advance?(): void;
  setPaused?(isPaused: boolean): void;
  close?(): void;
}

/** The backdrop scrolls and a ball bounces, so that afterglow and ghosting show. */
export async function movingScene(picture: Blob): Promise<Scene> {
  const backdrop = await createImageBitmap(picture);
  const { width, height } = backdrop;
  const source = make("canvas", { width, height });
  const pen = source.getContext("2d");
  let frame = 0;
  const advance = (): void => {
    if (!pen) return;
    const shift = (++frame >> 1) % width;
    pen.drawImage(backdrop, -shift, 0);
    pen.drawImage(backdrop, width - shift, 0);
    const x = Math.round(width * (0.5 + 0.4 * Math.sin(frame / 70)));
    const y = Math.round(height * (0.8 - 0.45 * Math.abs(Math.sin(frame / 24))));
    pen.fillStyle = "white";
    pen.fillRect(x - 2, y - 4, 4, 8);
    pen.fillRect(x - 3, y - 3, 6, 6);
    pen.fillRect(x - 4, y - 2, 8, 4);
  };
  advance();
  return { source, width, height, advance };
}

/** Returns the first picture or video by name. A zip's files have no type, so their names tell it. */
export function mediaAmong(files: ReadonlyMap<string, Blob>): Blob | undefined {
  for (const [path, file] of [...files].sort(([a], [b]) => a.localeCompare(b))) {
    const type = file.type || (MEDIA_TYPES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase()) ?? "");
    if (/^(image|video)\//.test(type)) return file.slice(0, file.size, type);
  }
  return undefined;
}

export async function sceneOf(file: Blob): Promise<Scene> {
  if (file.type.startsWith("image/")) {
    const source = await createImageBitmap(file, { colorSpaceConversion: "none" });
    return { source, width: source.width, height: source.height, close: () => source.close() };
  }
  const source = make("video", { muted: true, loop: true, playsInline: true, src: URL.createObjectURL(file) });
  const close = (): void => {
    source.pause();
    URL.revokeObjectURL(source.src);
  };
  // Until it has played or sought, a video may have no frame to hand over.
  source.onloadeddata = () => (source.currentTime = 0);
  await new Promise((ended) => (source.onseeked = source.onerror = ended));
  if (source.videoWidth === 0) {
    close();
    throw new Error("this browser cannot play that video");
  }
  // Pausing rejects a play that has not begun, which is no fault.
  const setPaused = (isPaused: boolean): void =>
    isPaused ? source.pause() : void source.play().catch(() => undefined);
  return { source, width: source.videoWidth, height: source.videoHeight, setPaused, close };
}
