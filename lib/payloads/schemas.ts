import { z } from "zod";
import { KINDS, type Kind } from "@/db/types";
import { gates } from "@/lib/payloads/fields/common";
import { record } from "@/lib/payloads/fields/structures";
import { kinds } from "./kinds";

/** `marker` is the field that tells this kind from the others. */
const documented = (kind: Kind, id: string, description: string, marker: z.ZodRawShape = {}) =>
  kinds[kind].schema
    .omit({ raw: true, handoff_type: true })
    .extend({ kind: z.literal(kind).optional(), ...marker })
    .meta({ id, description });

/** The proper spelling of each format, for documentation. `readPayload` accepts more. */
export const payloadSchemas = {
  checkpoint: documented("checkpoint", "Checkpoint", "A tool call that waits for a decision."),
  incomplete_task: documented("incomplete_task", "IncompleteTask", "A task that the agent could not finish.", {
    handoff_type: z.literal("incomplete_task"),
  }),
  tool_failure: documented("tool_failure", "ToolFailure", "A tool that still fails after its retries.", {
    handoff_type: z.literal("tool_failure"),
  }),
  snapshot: documented("snapshot", "Snapshot", "A session's state, to be handed to another agent.", {
    snapshot_version: z.string().describe('The version of this format: "1.0".'),
  }),
  clarification: documented("clarification", "Clarification", "A question that only a person can answer.", {
    handoff_type: z.literal("clarification_request"),
  }),
  raw: z
    .object({
      kind: z.enum(KINDS).exclude(["checkpoint"]).describe("The kind of handoff to build."),
      raw: z.record(z.string(), z.unknown()).describe("What the harness knows. The other fields may stand here too."),
      ...record(gates).schema.shape,
    })
    .meta({ id: "RawContext", description: "A harness's own record of what happened, to build a handoff from." }),
};
