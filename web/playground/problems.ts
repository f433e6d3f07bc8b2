// The list of errors and warnings.
import { type Diagnostic, HalationError } from "halation";
import { byId, make } from "./page.js";

export const MISSING_FILE_ADVICE =
  "The page reads only what you have opened, so open the missing file's folder too, or a folder that holds both.";

export function diagnosticsOf(cause: unknown): Diagnostic[] {
  if (cause instanceof HalationError) return [cause.diagnostic];
  return [{ severity: "error", code: "internal-error", message: String(cause), file: "", line: 0, text: "" }];
}

export function hiddenChangeWarning(path: string): Diagnostic {
  const message = "your edit hides a newer version of this file";
  return { severity: "warning", code: "edit-hides-change", message, file: `/${path}`, line: 0, text: "" };
}

export function firstError(diagnostics: Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === "error");
}

export function sentenceOf({ message }: Diagnostic): string {
  return message.replace(/[^.?]$/, "$&.");
}

export function showProblems(diagnostics: Diagnostic[], onChoose: (path: string, line: number) => void): void {
  const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const items = errorsFirst.map(({ severity, code, message, file, line }) => {
    const path = file.slice(1);
    const place = `${path}${line ? `:${String(line)}` : ""} · ${severity} · ${code}`;
    const details = [place, ...(code === "file-not-found" ? [MISSING_FILE_ADVICE] : [])];
    const button = make("button", { className: severity, onclick: () => onChoose(path, line) }, message);
    button.append(...details.map((text) => make("span", { className: "quiet" }, text)));
    return make("li", {}, button);
  });
  byId("problems", HTMLElement).replaceChildren(...items);
}
