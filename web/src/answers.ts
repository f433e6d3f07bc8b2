/** The server of a single-page application answers with its page for any address that it does not know. */
export function meansMissing(status: number, contentType: string | null): boolean {
  return status === 404 || (status === 200 && Boolean(contentType?.startsWith("text/html")));
}
