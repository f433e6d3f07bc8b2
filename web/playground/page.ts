// Small helpers for the page. Names and labels come from the user's files, so they are only ever set as text.
import { HalationError } from "halation";

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} '${id}'`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function messageOf(cause: unknown): string {
  if (cause instanceof HalationError) return cause.diagnostic.message;
  return cause instanceof Error ? cause.message : String(cause);
}

/** Shows a message at the top of the page, or with "" takes it away. */
export function notify(text: string, kind: "error" | "advice" = "error"): void {
  byId("notice-text", HTMLElement).textContent = text;
  Object.assign(byId("notice", HTMLElement), { hidden: text === "", className: kind });
}

/** Lets work go on in the background, and tells the user if it fails. */
export function attempt(what: string, work: Promise<unknown>): void {
  work.catch((cause: unknown) => notify(`Cannot ${what}: ${messageOf(cause)}`));
}

export function onClick(id: string, listener: () => void): void {
  byId(id, HTMLButtonElement).addEventListener("click", listener);
}

/** Returns whether `text` holds every word of a search, in any letter case. */
export function matches(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
