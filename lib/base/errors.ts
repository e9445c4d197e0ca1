import type { Issue } from "@/db/types";
import { labelOf } from "./text";

export const REFUSAL_CODES = [
  "invalid_json",
  "unauthenticated",
  "forbidden",
  "own_request",
  "passkey_required",
  "invalid_resume_token",
  "not_found",
  "conflict",
  "already_decided",
  "version_conflict",
  "already_resumed",
  "already_finished",
  "not_resumed",
  "not_revocable",
  "attempt_mismatch",
  "task_halted",
  "no_model",
  "stale",
  "purged",
  "too_large",
  "too_deep",
  "invalid_request",
  "invalid_payload",
  "invalid_arguments",
  "invalid_policy",
  "denied_by_policy",
  "unknown_kind",
  "unknown_tool",
  "idempotency_mismatch",
  "decision_not_allowed",
  "confirmation_required",
  "checksum_mismatch",
  "rate_limited",
  "too_many_waits",
  "too_many_pending",
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

export interface RefusalDetails {
  errors?: Issue[];
  /** The review that a conflict is about. The transport shows it as the caller may see it. */
  reviewId?: string;
  /** The review that halts the task. */
  haltedBy?: string;
  staleFields?: string[];
  retryAfterSeconds?: number;
}

/** A request that the product turns down. The message is written for whoever made the request. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly details: RefusalDetails = {},
  ) {
    super(message);
  }
}

/** The launcher and Next each load their own copy of this file, so `instanceof` would miss half of them. */
export const isRefusal = (error: unknown): error is Refusal => error instanceof Error && error.name === "Refusal";

/** A refusal that names bad fields. The first one is repeated in the message. */
export function refuseFields(code: RefusalCode, lead: string, errors: Issue[]): Refusal {
  const [first] = errors;
  const where = first?.pointer ? ` at ${first.pointer}` : "";
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  return new Refusal(code, first ? `${lead}${where}: ${first.detail}${more}` : lead, { errors });
}

/** A refusal's message for someone at a form, who knows a field by its name and not by its pointer. */
export function messageForForm({ code, message, details }: Refusal): string {
  const first = details.errors?.[0];
  if (!first) return message;
  if (code === "invalid_policy") return `The policy is not valid: ${first.detail}.`;
  if (code !== "invalid_request" || message === first.detail) return message;
  const field = first.pointer.split("/").findLast((part) => /\D/.test(part));
  return `${field ? `${labelOf(field)}: ` : ""}${first.detail.replace(/\.?$/, ".")}`;
}
