// Writes src/wasm/layouts.ts from the record of the C ABI. WebAssembly lays structs out as 32-bit ARM does.
import { readFileSync, writeFileSync } from "node:fs";

const kinds = {
  _Bool: "bool",
  "const char *": "text",
  float: "float",
  int32_t: "int",
  int64_t: "long",
  uint64_t: "long",
};
const record = readFileSync(new URL("../../capi/abi-32.txt", import.meta.url), "utf8");

const layouts = {};
for (const [, struct, bytes] of record.matchAll(/^(?:size|frozen) halation_(\w+): (\d+)$/gm)) {
  layouts[struct] = { bytes: Number(bytes), fields: {} };
}
for (const [, struct, field, type, offset] of record.matchAll(/^field halation_(\w+)\.(\w+): (.+) at (\d+)$/gm)) {
  const isInline = type.endsWith("]") || type.replace("halation_", "") in layouts;
  layouts[struct].fields[field] = [kinds[type] ?? (isInline ? "inline" : "word"), Number(offset)];
}

writeFileSync(
  new URL("../src/wasm/layouts.ts", import.meta.url),
  `// tools/layouts.js writes this file.\nexport const layouts = ${JSON.stringify(layouts)} as const;\n`,
);
