import { isDeepStrictEqual } from "node:util";
import type { Queryable } from "@/db/client";
import { digest } from "@/lib/base/digest";
import { giveWay } from "@/lib/base/give-way";
import { parseStored } from "@/lib/base/json/parse";
import { toPointer } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import { maskJsonInTurns, maskText, secretsIn } from "@/lib/masking/mask";
import { maskPayload, maskPayloadInTurns } from "@/lib/masking/mask-payload";
import { parseMarked } from "@/lib/masking/schema-guide";
import { describePayload } from "@/lib/payloads/describe";
import type { Reading } from "@/lib/payloads/kinds/reading";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole, shownArguments, shownPayload, unmasked } from "@/lib/reviews/store/secrets";
import type { JsonText, Kind, Option, Summary } from "@/lib/reviews/types";
import { answeredSecrets } from "./answered-secrets";
import { asObject, currentSchemas, PROPOSAL_PATH, parseObject, proposalOf } from "./arguments";
import { giveWayFor, lengthOf } from "./give-way-for";
import { searchedValues } from "./searched-values";

const PROPOSAL = toPointer(PROPOSAL_PATH);

export const inToolCall = (pointer: string): string => `/tool_call/arguments${pointer}`;
export const inPayload = (pointer: string): string => `/payload${pointer}`;

/** Takes the masked payload, so that no secret can reach a title or a summary. */
export function describe(
  kind: Kind,
  masked: JsonObject,
  fields?: Reading["fields"],
): { title: string; summary: Summary } {
  const { title, summary } = describePayload(kind, masked, fields);
  return { title, summary: { text: summary, source: "template", model: null } };
}

/** The masked payload, with the arguments that would run now in the proposal's place. */
export function shownNow({ payload }: StoredReview): JsonObject {
  const shown = parseObject(shownPayload(payload));
  const current = shownArguments(payload);
  if (current !== null) asObject(shown.get("pending_action")).set("arguments", parseObject(current));
  return shown;
}

/** An id that held a secret gets its position added, so that two masked ids never look alike. */
export function maskOptions(options: Option[], secrets: string[]): Option[] | null {
  const masked = options.map(({ id, label }, index) => {
    const shownId = maskText(id, secrets);
    return { id: shownId === id ? id : `${shownId} (${index + 1})`, label: maskText(label, secrets) };
  });
  return isDeepStrictEqual(masked, options) ? null : masked;
}

/** A new payload as it is stored whole, and as it is shown everywhere but to the person who decides. */
export function storeAndShow(
  reading: Pick<Reading, "kind" | "payload" | "action" | "options" | "warnings"> &
    Partial<Pick<Reading, "fields" | "state">>,
  schemas: JsonText[],
  masked = maskPayload(reading.payload, parseMarked(schemas), secretsIn(reading.state ?? null)),
) {
  const { kind, payload, action, options, warnings } = reading;
  const inArguments = masked.paths.filter((path) => action && path.startsWith(`${PROPOSAL}/`));
  const text = stringifyJson(payload);
  const { title, summary } = describe(kind, masked.payload, masked.payload === payload ? reading.fields : undefined);
  return {
    secrets: masked.secrets,
    row: {
      title,
      summary,
      searchedValues: action && searchedValues(proposalOf(masked.payload)),
      checksum: digest(text),
      maskedOptions: maskOptions(options, masked.secrets),
      warnings: warnings.map(({ pointer, detail }) => ({ pointer, detail: maskText(detail, masked.secrets) })),
      maskedPaths: [
        ...inArguments.map((path) => inToolCall(path.slice(PROPOSAL.length))),
        ...masked.paths.map(inPayload),
      ],
    },
    payload: {
      payload: asWhole(text),
      maskedPayload: masked.paths.length ? stringifyJson(masked.payload) : null,
      arguments: action && asWhole(stringifyJson(action.arguments)),
      maskedArguments: inArguments.length ? stringifyJson(proposalOf(masked.payload)) : null,
    },
  };
}

export const stateOf = ({ payload }: StoredReview) =>
  payload.state === null ? null : parseStored(unmasked(payload.state));

/** The secrets that a review holds, to mask them in whatever repeats them later. */
export async function secretsOf(db: Queryable, review: StoredReview): Promise<string[]> {
  const { row, payload } = review;
  const answered = answeredSecrets(review);
  await giveWay(unmasked(payload.state)?.length ?? 0);
  const inState = secretsIn(stateOf(review));
  if (row.maskedPaths.length === 0) return [...answered, ...inState];
  const schemas = parseMarked(await currentSchemas(db, review));
  await giveWayFor(review);
  const args = payload.maskedArguments ? parseObject(unmasked(payload.arguments)) : null;
  const inCall = await maskJsonInTurns(lengthOf(review), args, { schemas });
  await giveWayFor(review);
  const inWhole = await maskPayloadInTurns(lengthOf(review), parseObject(unmasked(payload.payload)), schemas);
  await giveWayFor(review);
  return [...answered, ...inWhole.secrets, ...inCall.secrets, ...inState];
}

/** Text about a review, masked for the audit table, which can never be cleaned afterwards. */
export const maskAbout = async (db: Queryable, review: StoredReview, text: string | null): Promise<string | null> =>
  text && maskText(text, await secretsOf(db, review));
