import { Refusal } from "@/lib/errors";
import { parseJson } from "@/lib/json/parse";
import type { Json } from "@/lib/json/value";
import { MAX_BODY_BYTES } from "@/lib/limits";

const notJson = (detail: string) =>
  new Refusal("invalid_json", `Not valid JSON: ${detail}.`, { errors: [{ pointer: "", detail }] });

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  if (first === 0 || second === 0) throw notJson("there is a zero byte at the start (position 0); save it as UTF-8");
  return "utf-8";
}

/** Decoding replaces a bad byte, so encoding again differs from the body at that byte. */
function firstBadByte(body: Uint8Array): string {
  const mended = Buffer.from(Buffer.from(body).toString());
  let offset = mended.findIndex((byte, index) => byte !== body[index]);
  while (((mended[offset] ?? 0) & 0xc0) === 0x80) offset--;
  const lines = mended.subarray(0, offset).toString().split("\n");
  return `at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1} (position ${offset})`;
}

function toText(body: Uint8Array): string {
  const encoding = encodingOf(body);
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(body);
  } catch {
    if (encoding !== "utf-8") throw notJson("the UTF-16 text is cut off or damaged");
    throw notJson(`a byte is not UTF-8 ${firstBadByte(body)}`);
  }
}

/** Blanks a byte-order mark and a code fence, where cutting them would shift the position of every error. */
function unwrap(posted: string): string {
  const text = posted.replace(/^\ufeff/, " ");
  const start = text.length - text.trimStart().length;
  const fence = /^(```|~~~)[`~]* *[a-z]*[5c]?/i.exec(text.slice(start, start + 32))?.[0];
  if (!fence) return text;
  let end = text.trimEnd().length;
  while (end > start + fence.length && text[end - 1] === fence[0]) end--;
  return text.slice(0, start) + " ".repeat(fence.length) + text.slice(start + fence.length, end);
}

/** The JSON in a posted body, with the pointers of its repeated keys. */
export function decodeBody(body: Uint8Array): { root: Json; repeated: Set<string> } {
  if (body.length > MAX_BODY_BYTES) {
    throw new Refusal("too_large", `The payload is larger than ${MAX_BODY_BYTES / 1024 / 1024} MiB.`);
  }
  const repeated = new Set<string>();
  // Many repeats below one long key would otherwise take quadratic time.
  let budget = MAX_BODY_BYTES;
  const onDuplicate = (pointer: string) => {
    budget -= pointer.length;
    if (budget < 0) throw notJson("too many keys are repeated");
    repeated.add(pointer);
  };
  return { root: parseJson(unwrap(toText(body)), { onDuplicate }), repeated };
}
