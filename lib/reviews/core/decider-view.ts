import type { Queryable } from "@/db/client";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import { type Masked, maskForDecider, maskTextForDecider } from "@/lib/masking/mask";
import { maskPayloadForDecider } from "@/lib/masking/mask-payload";
import { keepMasks } from "@/lib/masking/restore";
import { parseMarked } from "@/lib/masking/schema-guide";
import type { Marks } from "@/lib/masking/types";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { shownOptions, unmasked } from "@/lib/reviews/store/secrets";
import type { JsonText, Option, Review, ToolCall } from "@/lib/reviews/types";
import { findTool } from "@/lib/tools/find";
import { parseObject, proposalOf, schemasOf } from "./arguments";
import { giveWayFor, lengthOf } from "./give-way-for";
import { inPayload, inToolCall } from "./masked-copies";

/** The parts of a review that the person who decides sees more of than anyone else. */
export type DeciderView = Pick<Review, "payload" | "tool_call" | "options" | "masked_paths">;

export const marksIn = (registered: JsonText | null | undefined, posted: JsonText | null): Marks => ({
  registered: parseMarked(schemasOf(registered)),
  posted: posted === registered ? [] : parseMarked(schemasOf(posted)),
});

/** The schemas that may mark one of a review's arguments as a secret. */
export async function marksOf(db: Queryable, { row, payload }: StoredReview): Promise<Marks> {
  const tool = row.tool === null ? null : (await findTool(db, row.agent, row.tool)).tool;
  return marksIn(tool?.inputSchema, payload.inputSchema);
}

/** `args` are the review's own, or those that an edit would put in their place. */
export async function argumentsForDecider(args: JsonObject, review: StoredReview, marks: Marks): Promise<Masked> {
  await giveWayFor(review);
  const masked = maskForDecider(args, marks);
  if (review.row.maskedPaths.length === 0) return masked;
  await giveWayFor(review);
  const proposal = proposalOf(parseObject(unmasked(review.payload.payload)));
  await giveWayFor(review);
  const earlier = { whole: proposal, masked: maskForDecider(proposal, marks).value };
  await giveWayFor(review);
  return keepMasks(args, masked, earlier);
}

/** An option is chosen by the id that everyone sees. */
const optionsOf = ({ row }: StoredReview, secrets: string[]): Option[] =>
  row.options.map(({ id, label }, index) => ({
    id: row.maskedOptions?.[index]?.id ?? id,
    label: maskTextForDecider(label, secrets),
  }));

/** It is worked out from the whole payload at each read, so it is right whichever release stored the review. */
export async function deciderView(db: Queryable, review: StoredReview): Promise<DeciderView> {
  const { row, payload } = review;
  const callWith = (args: string | null): ToolCall | null =>
    row.tool === null || args === null ? null : { name: row.tool, arguments: args };
  // What is hidden from nobody else is not hidden from the decider.
  if (row.maskedPaths.length === 0 || row.purgedAt) {
    return {
      payload: row.purgedAt ? null : unmasked(payload.payload),
      tool_call: callWith(unmasked(payload.arguments)),
      options: shownOptions(row),
      masked_paths: row.maskedPaths,
    };
  }

  const marks = await marksOf(db, review);
  await giveWayFor(review);
  const call =
    payload.arguments === null
      ? null
      : await argumentsForDecider(parseObject(unmasked(payload.arguments)), review, marks);
  await giveWayFor(review);
  const masked = await maskPayloadForDecider(
    lengthOf(review),
    parseObject(unmasked(payload.payload)),
    marks,
    call?.secrets,
  );
  await giveWayFor(review);
  return {
    payload: stringifyJson(masked.payload),
    tool_call: callWith(call && stringifyJson(call.value)),
    options: optionsOf(review, masked.secrets),
    masked_paths: [...(call?.paths ?? []).map(inToolCall), ...masked.paths.map(inPayload)],
  };
}
