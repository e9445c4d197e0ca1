import type { Access } from "@/lib/base/actors";
import { Refusal, refuseFields } from "@/lib/base/errors";
import { giveWay } from "@/lib/base/give-way";
import { decodeText } from "@/lib/base/input/decode-text";
import { quoteNonFinite } from "@/lib/base/json/non-finite";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, toPlain } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { reachOf } from "@/lib/credentials/holds";
import { recheck } from "@/lib/credentials/recheck";

const tooLarge = () => new Refusal("too_large", `The body is over the limit of ${MAX_BODY_BYTES / 2 ** 20} MiB.`);

const SLOW_BODY_MS = 500;
const admitted = new WeakMap<Request, { access: Access; at: number }>();

/** A credential is checked when the headers arrive. A body that is held back must not carry it past a revocation. */
export function recheckAfterSlowBody(request: Request, access: Access): void {
  admitted.set(request, { access, at: performance.now() });
}

export async function readBytes(request: Request): Promise<Uint8Array> {
  const bytes = await receive(request);
  await giveWay(bytes.length);
  const { access, at = 0 } = admitted.get(request) ?? {};
  if (
    access &&
    performance.now() - at > SLOW_BODY_MS &&
    reachOf((await recheck(access)).caller) !== reachOf(access.caller)
  )
    throw new Refusal("forbidden", "Your role or queues changed while this request was on its way. Send it again.");
  return bytes;
}

/** Refuses as soon as the declared or the received length passes the limit. */
async function receive(request: Request): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > MAX_BODY_BYTES) throw tooLarge();
  if (declared !== null || !request.body) return new Uint8Array(await request.arrayBuffer());

  const reader = request.body.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
    if (length > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

export interface BodyOptions {
  /** For a body that only describes: Python's bare NaN and Infinity are kept as strings, and not refused. */
  nonFinite?: boolean;
}

/** An empty body counts as `{}`. */
export async function readObject(request: Request, { nonFinite }: BodyOptions = {}): Promise<JsonObject> {
  const text = decodeText(await readBytes(request), "The body", "invalid_json");
  const onDuplicate = (pointer: string) => {
    const code = pointer.startsWith("/arguments/") ? "invalid_arguments" : "invalid_request";
    throw refuseFields(code, "The request is ambiguous", [{ pointer, detail: "This key appears twice" }]);
  };
  const value = text.trim() ? parseJson(text, { onDuplicate, nonFinite }) : new Map();
  if (!isObject(value)) throw new Refusal("invalid_request", "The body must be a JSON object.");
  if (nonFinite) quoteNonFinite(value);
  return value;
}

type Conversions = Record<string, (value: Json) => unknown>;

/**
 * The body's fields as plain values, except those that `convert` takes from the lossless form. The result is not
 * yet checked: the function in lib/ that receives it does that.
 */
export async function readFields<Input>(
  request: Request,
  convert: Conversions = {},
  options?: BodyOptions,
): Promise<Input> {
  const fields = Array.from(await readObject(request, options), ([name, value]) => {
    const special = value !== null && Object.hasOwn(convert, name) ? convert[name] : undefined;
    return [name, (special ?? toPlain)(value)];
  });
  return Object.fromEntries(fields) as Input;
}

/** A string as it is, and anything else as its JSON text: version 2.10 stays "2.10". */
export const asText = (value: Json): string => (typeof value === "string" ? value : stringifyJson(value));
