import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { copyArguments } from "./arguments.js";
import type { Holdshort } from "./client.js";
import { hasCode } from "./errors.js";
import { RawJson, stringifyExact } from "./json.js";
import type { Preview, Review } from "./types.js";

// A call's preview, made by the caller's function. Whatever goes wrong with it, the call still reaches a person.

export type MadePreview = Preview | null | undefined;
type MakePreview<Args> = (args: Args) => MadePreview | Promise<MadePreview>;
type PreviewFields = { preview?: RawJson; preview_error?: string };

const MAX_LENGTH = 1_000_000;
const MAX_ERROR_LENGTH = 300;
const MAX_REMEMBERED = 100;
/** The refusals of a post that its preview may have caused. */
const REFUSALS = ["too_large", "too_deep", "invalid_payload"];

/** By client and step, the fields that were posted. A framework posts a waiting call again each time that it wakes. */
const postedBy = new WeakMap<Holdshort, Map<string, PreviewFields>>();

function failed(error: unknown): PreviewFields {
  const cause = error instanceof Error ? `${error.name}: ${error.message}` : inspect(error);
  return { preview_error: cause.slice(0, MAX_ERROR_LENGTH) };
}

async function fieldsFrom<Args>(make: MakePreview<Args>, args: Args): Promise<PreviewFields> {
  try {
    const made = await make(copyArguments(args));
    if (made === undefined || made === null) return {};
    const text = stringifyExact(made);
    if (!text.startsWith("{")) throw new TypeError("A preview must be an object.");
    if (text.length > MAX_LENGTH) throw new RangeError("The preview is over 1,000,000 characters long.");
    // A RawJson inside it is written unchecked, and could spoil the whole payload.
    JSON.parse(text);
    return { preview: new RawJson(text) };
  } catch (error) {
    return failed(error);
  }
}

/** The caller's function may never settle, and an abort must still end the call. */
function unlessAborted<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return work;
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** `post` takes the fields to add to the payload. `step` is JSON that is the same for the posts that share one review. */
export async function postWithPreview<Args>(
  client: Holdshort,
  { make, args, step, signal }: { make: MakePreview<Args>; args: Args; step: unknown; signal?: AbortSignal },
  post: (fields: Record<string, unknown>) => Promise<Review>,
): Promise<Review> {
  const posted = postedBy.get(client) ?? new Map<string, PreviewFields>();
  postedBy.set(client, posted);
  const key = step
    ? createHash("sha256")
        .update(stringifyExact([step, args]))
        .digest("hex")
    : undefined;
  let fields = (key && posted.get(key)) || (await unlessAborted(fieldsFrom(make, args), signal));
  const review = await post(fields).catch((error: unknown) => {
    if (!fields.preview || !hasCode(error, ...REFUSALS)) throw error;
    fields = failed(error);
    return post(fields);
  });
  if (key) posted.set(key, fields);
  const [oldest] = posted.keys();
  if (oldest && posted.size > MAX_REMEMBERED) posted.delete(oldest);
  return review;
}
