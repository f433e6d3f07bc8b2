// Many shaders are not UTF-8. An edited file keeps its encoding, its byte order mark and its line endings.

export interface TextFile {
  /** Its lines end in "\n", as the editor's do. */
  readonly text: string;
  /** Encodes other text as this file is encoded. */
  encode(text: string): Blob;
}

const BYTE_ORDER_MARK = "\uFEFF";

// This is Windows-1252. It has a character for every byte, so the bytes of any other encoding survive an edit too.
const LATIN_1 = new TextDecoder("latin1");
const LATIN_1_BYTES = new Map(Array.from({ length: 256 }, (_, byte) => [LATIN_1.decode(Uint8Array.of(byte)), byte]));

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function decodeUtf8(bytes: ArrayBuffer): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Returns nothing if the text has a character that Latin-1 lacks. */
function encodeLatin1(text: string): Uint8Array<ArrayBuffer> | undefined {
  const bytes = Array.from(text, (character) => LATIN_1_BYTES.get(character));
  return bytes.every((byte) => byte !== undefined) ? Uint8Array.from(bytes) : undefined;
}

export async function readTextFile(content: Blob): Promise<TextFile> {
  const bytes = await content.arrayBuffer();
  const utf8 = decodeUtf8(bytes);
  const whole = utf8 ?? LATIN_1.decode(bytes);
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const lineEnd = whole.includes("\r\n") ? "\r\n" : "\n";
  return {
    text: withPlainLineEnds(whole.slice(mark.length)),
    encode(text) {
      const written = mark + text.replaceAll("\n", lineEnd);
      return new Blob([utf8 === undefined ? (encodeLatin1(written) ?? written) : written]);
    },
  };
}
