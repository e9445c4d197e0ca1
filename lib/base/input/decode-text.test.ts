import { Readable } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { expect, test } from "vitest";
import { decodeStream, decodeText } from "./decode-text";

const TEXT = "Grüße 😀 \ufffd";
const utf16 = () => Buffer.from(`\ufeff${TEXT}`, "utf16le");

/** In pieces that cut through characters. */
function streamed(bytes) {
  const pieces = Array.from({ length: Math.ceil(bytes.length / 3) }, (_, at) => bytes.subarray(at * 3, at * 3 + 3));
  return readAll(decodeStream(Readable.from(pieces), "The file"));
}

test.each([Buffer.from(TEXT), Buffer.from(`\ufeff${TEXT}`), utf16(), utf16().swap16()])(
  "a byte-order mark is honoured and dropped: %#",
  async (bytes) => expect([decodeText(bytes, "The file"), await streamed(bytes)]).toEqual([TEXT, TEXT]),
);

test.each([Buffer.from("Grüße", "latin1"), Buffer.from(TEXT).subarray(0, -1), utf16().subarray(0, -1)])(
  "a bad byte is refused and never replaced: %#",
  async (bytes) => {
    expect(() => decodeText(bytes, "The file")).toThrow("The file is not valid UTF-8");
    await expect(streamed(bytes)).rejects.toThrow("The file is not valid UTF-8");
  },
);
