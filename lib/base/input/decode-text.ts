import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { Refusal, type RefusalCode } from "@/lib/base/errors";

const decoderFor = (start: Uint8Array) => new TextDecoder(getBOMEncoding(start) ?? "utf-8", { fatal: true });

const notText = (what: string, code: RefusalCode) =>
  new Refusal(code, `${what} is not valid UTF-8, nor UTF-16 with a byte-order mark. Save it as UTF-8.`);

/** UTF-8, or what a byte-order mark names. A bad byte is never replaced: `what` is refused, with `code`. */
export function decodeText(bytes: Uint8Array, what: string, code: RefusalCode = "invalid_request"): string {
  try {
    return decoderFor(bytes).decode(bytes);
  } catch {
    throw notText(what, code);
  }
}

/** The same for a file that is too large to hold. */
export async function* decodeStream(chunks: AsyncIterable<Uint8Array>, what: string): AsyncIterable<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder?.decode(chunk, { stream: chunk !== undefined }) ?? "";
    } catch {
      throw notText(what, "invalid_request");
    }
  };
  for await (const chunk of chunks) {
    decoder ??= decoderFor(chunk);
    yield decode(chunk);
  }
  yield decode();
}
