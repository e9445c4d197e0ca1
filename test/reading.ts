import { isRefusal } from "@/lib/base/errors";
import { toPlain } from "@/lib/base/json/value";
import { readPayload } from "@/lib/payloads/read-payload";
import { bytesOf } from "./payloads";

/** Reads a payload, JSON text or bytes. `plain` is the normalised payload as ordinary data. */
export function read(body) {
  const reading = readPayload(body instanceof Uint8Array ? body : bytesOf(body));
  return { ...reading, plain: toPlain(reading.payload), pointers: reading.warnings.map(({ pointer }) => pointer) };
}

/** The refusal that reading ends in, with the pointer of its first error; undefined if it is read. */
export function refusalOf(body) {
  try {
    read(body);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { code: error.code, message: error.message, pointer: error.details.errors?.[0]?.pointer };
  }
}

/** JSON text of a payload with more members in front, for what `JSON.stringify` cannot write. */
export const withMembers = (members, payload) => `{${members},${JSON.stringify(payload).slice(1)}`;
