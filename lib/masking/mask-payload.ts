import { inTurns } from "@/lib/base/give-way";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { FOR_DECIDER } from "./for-decider";
import { FOR_OTHERS } from "./for-others";
import { maskSchema } from "./mask-schema";
import { Masker } from "./masker";
import { recalling } from "./recall";
import { guideOf } from "./schema-guide";
import type { Aim, Findings, Marks } from "./types";

const ACTION = "pending_action";
/** Words of our own vocabulary, which a password may happen to equal. */
const VOCABULARY = new Set(["kind", "handoff_type", "risk_level", "severity", "urgency", "handoff_priority"]);

export type MaskedPayload = Findings & { payload: JsonObject };

/** Finds the secrets, and returns the second pass, which also hides their repeats. */
function firstPass(
  aim: Aim,
  payload: JsonObject,
  schemas: Json[],
  given: string[],
  registered?: Json[],
): () => MaskedPayload {
  const action = payload.get(ACTION);
  const [tool, args, schema] = ["tool", "arguments", "input_schema"].map((key) =>
    isObject(action) ? action.get(key) : undefined,
  );
  const inSchema = schema === undefined ? undefined : maskSchema(schema, aim);

  const forWalk = recalling(aim);

  function maskAll(known: string[]): MaskedPayload {
    const walk = forWalk();
    // Nothing else in the payload may hide a part of the call from the person who decides.
    const inCall = new Masker(walk, aim === FOR_DECIDER ? [] : known);
    const apart = new Map([
      ["tool", typeof tool === "string" ? tool : undefined],
      ["arguments", args === undefined ? undefined : inCall.value(args, "none", guideOf(schemas, registered))],
      ["input_schema", inSchema?.value],
    ]);
    const masker = new Masker(walk, known, aim === FOR_DECIDER);
    const masked = masker.fields(payload, (item, key) => {
      if (VOCABULARY.has(key) && typeof item === "string" && /^\w{1,20}$/.test(item)) return item;
      if (key !== ACTION || !isObject(item)) return masker.field(key, item);
      return masker.fields(item, (part, name) => apart.get(name) ?? masker.field(name, part));
    });
    const [call, rest] = [inCall.findings, masker.findings];
    const paths = [
      ...call.paths.map((path) => `/${ACTION}/arguments${path}`),
      ...(inSchema?.paths ?? []).map((path) => `/${ACTION}/input_schema${path}`),
      ...rest.paths,
    ];
    return { payload: masked, paths, secrets: [...call.secrets, ...(inSchema?.secrets ?? []), ...rest.secrets] };
  }

  const first = maskAll([]);
  // Titles and summaries name the tool, and are masked with these.
  const secrets = [...new Set([...first.secrets, ...given])].filter(
    (secret) => typeof tool !== "string" || !tool.includes(secret),
  );
  return () => ({ ...(secrets.length ? maskAll(secrets) : first), secrets });
}

/** A whole payload, for all that leaves or lasts. `schemas` describe its arguments. */
export const maskPayload = (payload: JsonObject, schemas: Json[], known: string[] = []): MaskedPayload =>
  firstPass(FOR_OTHERS, payload, schemas, known)();

/** The same while serving: other requests get in before each pass over a payload of this length. */
export const maskPayloadInTurns = (
  length: number,
  payload: JsonObject,
  schemas: Json[],
  known: string[] = [],
): Promise<MaskedPayload> => inTurns(length, () => firstPass(FOR_OTHERS, payload, schemas, known));

/** A whole payload, for the person who decides. It too lets other requests in before each pass. */
export const maskPayloadForDecider = (
  length: number,
  payload: JsonObject,
  { posted = [], registered }: Marks,
  known: string[] = [],
): Promise<MaskedPayload> => inTurns(length, () => firstPass(FOR_DECIDER, payload, posted, known, registered));
