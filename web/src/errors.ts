/** An error or a warning, as `halation_diagnostic` in halation.h has it. */
export interface Diagnostic {
  severity: "warning" | "error";
  /** It is stable, such as "file-not-found". Messages may be reworded. */
  code: string;
  message: string;
  /** It is "" if no file is concerned. */
  file: string;
  /** It counts from 1, and 0 means the whole file. */
  line: number;
  /** All of the above, with the line's text and the includes that led to it. */
  text: string;
}

/** A call that fails throws or rejects with one of these, unless the browser itself refuses an argument. */
export class HalationError extends Error {
  override readonly name = "HalationError";

  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.text.trimEnd());
  }
}

export function failure(code: string, message: string, file = ""): HalationError {
  const text = `${file && `${file}: `}error: ${message} [${code}]\n`;
  return new HalationError({ severity: "error", code, message, file, line: 0, text });
}
