import { z } from "zod";
import { EFFECTS, LEVELS } from "@/db/types";
import { Refusal } from "@/lib/base/errors";
import { pageQuery } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { applyPolicy } from "@/lib/policy/apply";
import { DIFFERENCE_TYPES } from "@/lib/policy/types";
import { exportPolicy, listVersions } from "@/lib/policy/versions";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { readBytes } from "@/server/api/base/body";
import { type Endpoint, json, reply } from "@/server/api/base/endpoint";
import { actor, content, issue, jsonObject, pageOf, time } from "@/server/api/base/shapes";

const [name, count] = [z.string(), z.int()];
const policy = z
  .object({ queues: z.array(jsonObject), rules: z.array(jsonObject), tests: z.array(jsonObject).optional() })
  .meta({ id: "Policy", description: "docs/policy.md describes each field." });
const inEitherForm = { "application/json": { schema: policy }, "application/yaml": { schema: z.string() } };

const warnings = z.array(z.object({ ...issue.shape, line: count, standing: z.literal(true).optional() }));
const applied = z.object({
  version: count,
  changed: z.boolean().describe("False if this text was in force already."),
  warnings,
});

const names = z.array(name);
const changes = z.object({ added: names, removed: names, changed: names, reordered: z.boolean() });
const treatment = z.object({
  rule: name.nullable(),
  effect: z.enum(EFFECTS),
  queue: name,
  approvals: count,
  risk: z.enum(LEVELS),
  passkey: z.boolean(),
  to_agent: name.nullable(),
  failed: z.boolean(),
});
const difference = z
  .object({
    review: z.object({ id: z.uuid(), number: count, title: name, agent: name, created_at: time }),
    human: z.object({ did: name, by: name, note: name.nullable() }).nullable(),
    was: treatment,
    would: treatment,
  })
  .meta({ id: "Difference" });
const dryRun = z.object({
  changes: z.object({ rules: changes, queues: changes }),
  tried: count.describe("How many past reviews it was tried on."),
  since: time.nullable(),
  more: z.boolean(),
  differences: z.record(z.enum(DIFFERENCE_TYPES), z.object({ count, examples: z.array(difference) })),
  rules: z.array(z.object({ name, caught: count, failed: count, limited: count.optional() })),
  tests: count,
  warnings,
});

const version = z.object({ version: count, source: z.string(), document: policy, applied_by: actor, applied_at: time });

/** Strict, since a misspelt `dry_run` would apply the policy. */
const applyQuery = z.strictObject({
  dry_run: z.stringbool().default(false).describe("Say what it would change, and store nothing."),
});

/** A proxy that compresses replies marks their tag as weak. */
function basedOn(request: Request): number | undefined {
  const tag = request.headers.get("if-match");
  if (tag === null || tag === "*") return undefined;
  const version = /^(?:W\/)?"?(\d{1,9})"?$/.exec(tag)?.[1];
  if (version === undefined) throw new Refusal("invalid_request", 'If-Match must be the policy\'s ETag, such as "3".');
  return Number(version);
}

export const policyEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/policy",
    operationId: "getPolicy",
    tag: "Policy",
    summary: "Read the policy in force",
    description: "With `Accept: application/yaml`, it is the text as it was written. The `ETag` is its version.",
    responses: { 200: { description: "Either form can be put back as it is.", content: inEitherForm } },
    async handle({ caller, request }) {
      const { version, source, document } = await exportPolicy(caller);
      const asYaml = request.headers.get("accept")?.includes("yaml");
      const { headers, ...rest } = asYaml ? reply(source, 200, { "content-type": "application/yaml" }) : json(document);
      return { ...rest, headers: { ...headers, etag: `"${version}"` } };
    },
  },
  {
    method: "put",
    path: "/policy",
    operationId: "applyPolicy",
    tag: "Policy",
    summary: "Put a policy in force, or try it",
    description:
      "The body is the policy, as YAML or JSON. One with a fault, or with a test that fails, is refused whole.",
    request: {
      query: applyQuery,
      headers: z.object({ "If-Match": z.string().optional().describe("Refuses it if another version is in force.") }),
      body: { required: true, content: inEitherForm },
    },
    responses: { 200: content(z.union([applied, dryRun]), "The version in force. For a dry run, what would change.") },
    refusals: { 409: "version_conflict", 422: "invalid_policy" },
    async handle({ caller, request, query }) {
      const { dry_run } = parseInput(applyQuery, query);
      const source = await readBytes(request);
      return json(await (dry_run ? dryRunPolicy(caller, source) : applyPolicy(caller, source, basedOn(request))));
    },
  },
  {
    method: "get",
    path: "/policy/versions",
    operationId: "listPolicyVersions",
    tag: "Policy",
    summary: "List the policy's versions, newest first",
    request: { query: z.object(pageQuery) },
    responses: { 200: content(pageOf(version), "One page.") },
    handle: async ({ caller, query }) => json(await listVersions(caller, query)),
  },
];
