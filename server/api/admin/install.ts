import { z } from "zod";
import { CALL_RESULTS, STATUSES } from "@/db/types";
import { passkeyRequirement, readPasskeyRequirement, setPasskeyRequirement } from "@/lib/accounts/passkeys/administer";
import { parseInput } from "@/lib/base/input/parse-input";
import { erase, erasureRequest } from "@/lib/erasure/erase";
import { MAX_LISTED, PLACES } from "@/lib/erasure/types";
import { tryModel } from "@/lib/model/summaries/try-model";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, issue } from "@/server/api/base/shapes";

const count = z.int();
const holders = z
  .array(
    z.object({
      id: z.uuid(),
      number: count,
      status: z.enum(STATUSES),
      agent: z.string(),
      title: z.string(),
      found_in: z.array(z.enum(PLACES)),
    }),
  )
  .describe(`The first ${MAX_LISTED}.`);

const erasure = z.object({
  dry_run: z.boolean(),
  reviews: count.describe("How many hold the text: `purged` and `open` together."),
  purged: count,
  open: count.describe("These are left as they are."),
  purged_reviews: holders,
  open_reviews: holders,
  other_records: count.describe("Records apart from reviews from which the text is removed."),
  kept: z
    .object({ audit_rows: count, tools: count, stops: count, policy_versions: z.array(count) })
    .describe("Where the text stays. `audit_rows` counts those that cannot change, such as the rows of 0.1.0."),
});

/** The other routes take `dry_run` here, so one that is put here must not be overlooked. */
const erasureQuery = z.strictObject({ dry_run: z.stringbool().default(false).describe("The same as in the body.") });

const modelTest = z.object({
  result: z.enum(CALL_RESULTS),
  attempts: count,
  ms: z.number(),
  errors: z.array(issue),
  summary: z.string().nullable(),
});

export const installEndpoints: Endpoint[] = [
  {
    method: "post",
    path: "/erasures",
    operationId: "erase",
    tag: "Install",
    summary: "Erase a text, such as a customer's address",
    description: "It purges every ended review that holds the text, and cannot be undone. It reads every review.",
    request: { query: erasureQuery, body: body(erasureRequest) },
    responses: { 200: content(erasure, "What went, or what would go.") },
    refusals: { 409: "conflict" },
    async handle({ caller, request, query }) {
      const { dry_run } = parseInput(erasureQuery, query);
      return json(await erase(caller, { ...(await readFields<object>(request)), ...(dry_run && { dry_run }) }));
    },
  },
  {
    method: "get",
    path: "/passkey-requirement",
    operationId: "getPasskeyRequirement",
    tag: "Install",
    summary: "Read whether passkeys are required",
    responses: { 200: content(passkeyRequirement, "The setting.") },
    handle: async ({ caller }) => json(await readPasskeyRequirement(caller)),
  },
  {
    method: "put",
    path: "/passkey-requirement",
    operationId: "setPasskeyRequirement",
    tag: "Install",
    summary: "Require passkeys of everyone who has a password, or stop",
    request: { body: body(passkeyRequirement) },
    responses: { 200: content(passkeyRequirement, "The setting.") },
    refusals: { 409: "conflict" },
    handle: async ({ caller, request }) => json(await setPasskeyRequirement(caller, await readFields(request))),
  },
  {
    method: "post",
    path: "/model/test",
    operationId: "testModel",
    tag: "Install",
    summary: "Have the model summarize a sample",
    responses: { 200: content(modelTest, "How it went.") },
    refusals: { 409: "no_model" },
    handle: async ({ caller }) => json(await tryModel(caller)),
  },
];
