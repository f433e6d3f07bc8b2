// What a Compiler and its worker send each other. Replies come in the order of the requests.
import type { Diagnostic } from "../errors.js";
import type { Jobs } from "./jobs.js";

export type Place = { url: string } | { path: string; changed: [string, Blob | string][]; removed: string[] };

export interface JobRequest {
  job: keyof Jobs;
  place: Place;
  /** They follow the preset's path. */
  args: unknown[];
}

export type Reply = { result: unknown } | { error: Diagnostic };
