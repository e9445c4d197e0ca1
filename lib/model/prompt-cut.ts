/** Prose and JSON take three to five bytes for each token. */
const USUAL_BYTES = 4;
const MOST_BYTES = 8;
/** No server's context window is smaller. */
const LEAST_WINDOW = 2048;
/** A server keeps a few tokens of its window for itself. */
const SLACK = 8;

const fillsWindow = (tokens: number) => 2 ** Math.ceil(Math.log2(tokens)) - tokens <= SLACK;

/**
 * A local server such as Ollama drops what does not fit its context window, and says so only in its own log. The number
 * of tokens that it reports gives that away: it is just a window's worth, or far too few for the text that was sent.
 */
export function seemsCut(prompt: string, reported: number | undefined): boolean {
  // The runs of one character in a ruler or in padding take next to no tokens.
  const bytes = Buffer.byteLength(prompt.replace(/(.)\1{3,}/gs, "$1$1$1"));
  if (!reported || bytes / USUAL_BYTES <= LEAST_WINDOW) return false;
  return reported < bytes / MOST_BYTES || (fillsWindow(reported) && reported < bytes / USUAL_BYTES);
}

export const promptCutWarning = (reported: number | undefined): string =>
  `The server read only ${reported} tokens of a longer prompt. Give the model a larger context window`;
