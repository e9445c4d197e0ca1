import { unrecordedTools } from "../outcome.js";

const MAX_TEXT_LENGTH = 20_000;
const MAX_TOTAL_LENGTH = 500_000;

function shorten(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through toJSON, which turns a Buffer into a list of numbers.
  const original = this[key];
  if (ArrayBuffer.isView(original) || original instanceof ArrayBuffer) return `[${original.byteLength} bytes]`;
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "string" || value.length <= MAX_TEXT_LENGTH) return value;
  return `[${value.length} characters, too long to include]`;
}

/** A tool's result as it may appear in the conversation that goes with a later call. */
export const shownResult = (tool: string | undefined, result: unknown): unknown =>
  tool !== undefined && unrecordedTools.has(tool) ? "[not recorded]" : result;

/**
 * The newest messages that fit, so that a long conversation or an attachment never gets a call refused.
 * Long text is left out whole, since a secret that was cut in two would escape masking.
 */
export function forOperator(messages: readonly unknown[]): unknown[] {
  const kept: unknown[] = [];
  let room = MAX_TOTAL_LENGTH;
  for (const message of messages.toReversed()) {
    const text = JSON.stringify(message, shorten);
    room -= text.length;
    if (room < 0) break;
    kept.push(JSON.parse(text));
  }
  return kept.reverse();
}
