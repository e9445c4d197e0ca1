import type { Queryable } from "@/db/client";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type JsonObject } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { maskJsonInTurns } from "@/lib/masking/mask";
import { keepMasks, restoreMasks } from "@/lib/masking/restore";
import { parseMarked } from "@/lib/masking/schema-guide";
import type { PayloadRow, ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole, shownArguments, shownPayload, unmasked } from "@/lib/reviews/store/secrets";
import type { Change, JsonText } from "@/lib/reviews/types";
import {
  asObject,
  currentSchemas,
  digestOfArguments,
  maskedChanges,
  parseObject,
  proposalOf,
  requireValidArguments,
} from "./arguments";
import { argumentsForDecider, marksOf } from "./decider-view";
import { giveWayFor, lengthOf } from "./give-way-for";
import { describe, inToolCall, secretsOf } from "./masked-copies";
import { type Rerouting, rerouteEdit } from "./reroute";
import { searchedValues } from "./searched-values";

export interface Edit {
  /** Masked for the record. */
  changes: Change[];
  /** The same, as the person who decides sees them. */
  changesForDecider: Change[];
  /** Those of the review, and any that the edit brings. */
  secrets: string[];
  row: Pick<ReviewRow, "title" | "summary" | "maskedPaths" | "argumentsDigest" | "searchedValues"> & Rerouting;
  payload: Pick<PayloadRow, "arguments" | "maskedArguments">;
}

function readEdited(text: JsonText): JsonObject {
  if (Buffer.byteLength(text) > MAX_BODY_BYTES) throw new Refusal("too_large", "The arguments are over 8 MiB.");
  try {
    const value = parseJson(text);
    if (isObject(value)) return value;
  } catch (error) {
    if (!isRefusal(error) || error.code !== "invalid_json") throw error;
    throw new Refusal("invalid_arguments", error.message, error.details);
  }
  const detail = "The arguments must be one JSON object.";
  throw new Refusal("invalid_arguments", detail, { errors: [{ pointer: "", detail }] });
}

/** Checks edited arguments and works out what they would change. Pointers in a refusal are into the arguments. */
export async function prepareEdit(db: Queryable, review: StoredReview, text: JsonText): Promise<Edit> {
  const { row, payload } = review;
  const giveWay = () => giveWayFor(review, text);
  const schemas = await currentSchemas(db, review);
  const marked = parseMarked(schemas);
  const marks = await marksOf(db, review);
  const forDecider = async (whole: JsonObject) => ({
    whole,
    masked: (await argumentsForDecider(whole, review, marks)).value,
  });
  await giveWay();
  const stored = parseObject(unmasked(payload.arguments));
  const shown = payload.maskedArguments ? parseObject(payload.maskedArguments) : stored;
  const onPage = await forDecider(stored);
  await giveWay();
  const value = restoreMasks(readEdited(text), stored, [onPage.masked, shown]);
  await giveWay();
  requireValidArguments(value, schemas);

  const known = await secretsOf(db, review);
  const found = await maskJsonInTurns(lengthOf(review, text), value, { schemas: marked, known });
  await giveWay();
  const masked = keepMasks(value, found, { whole: stored, masked: shown });
  const secrets = [...known, ...masked.secrets];
  const rerouting = await rerouteEdit(db, review, value, secrets);
  await giveWay();
  const edited = await forDecider(value);
  await giveWay();
  const changes = maskedChanges({ whole: stored, masked: shown }, { whole: value, masked: masked.value });
  await giveWay();
  const changesForDecider = maskedChanges(onPage, edited);
  await giveWay();
  const described = parseObject(shownPayload(payload));
  // The values of earlier edits stay, since the audit history shows them.
  const searched = searchedValues(masked.value, proposalOf(described), row.searchedValues?.split("\n") ?? []);
  await giveWay();
  asObject(described.get("pending_action")).set("arguments", masked.value);
  const whole = stringifyJson(value);
  return {
    secrets,
    changes,
    changesForDecider,
    row: {
      ...rerouting,
      searchedValues: searched,
      ...describe(row.kind, described),
      argumentsDigest: digestOfArguments(whole),
      maskedPaths: [...masked.paths.map(inToolCall), ...row.maskedPaths.filter((path) => path.startsWith("/payload/"))],
    },
    payload: { arguments: asWhole(whole), maskedArguments: masked.paths.length ? stringifyJson(masked.value) : null },
  };
}

/** What a review shows and runs once its edits are undone. */
export function undoEdits({ row, payload }: StoredReview): Pick<Edit, "changes" | "row" | "payload"> {
  const described = parseObject(shownPayload(payload));
  const proposal = { whole: proposalOf(parseObject(unmasked(payload.payload))), masked: proposalOf(described) };
  const edited = {
    whole: parseObject(unmasked(payload.arguments)),
    masked: parseObject(shownArguments(payload)),
  };
  const whole = stringifyJson(proposal.whole);
  const inPayload = row.maskedPaths.filter((path) => path.startsWith("/payload/"));
  const prefix = "/payload/pending_action/arguments";
  const inCall = inPayload
    .filter((path) => path.startsWith(`${prefix}/`))
    .map((path) => inToolCall(path.slice(prefix.length)));
  return {
    changes: maskedChanges(edited, proposal),
    row: {
      ...describe(row.kind, described),
      searchedValues: row.searchedValues,
      argumentsDigest: digestOfArguments(whole),
      maskedPaths: [...inCall, ...inPayload],
    },
    payload: { arguments: asWhole(whole), maskedArguments: inCall.length ? stringifyJson(proposal.masked) : null },
  };
}
