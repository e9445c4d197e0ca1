import { STATUS_CODES } from "node:http";
import type { Caller } from "@/lib/base/actors";
import { isRefusal, type Refusal } from "@/lib/base/errors";
import { statusOf } from "@/lib/base/http-status";
import { serialize } from "@/lib/base/json/serialize";
import { isDatabaseAway, isDatabaseUnwritable, logFailure } from "@/lib/base/log-failure";
import { getReviewAfterRefusal } from "@/lib/reviews/queries/get";
import { type Reply, reply } from "@/server/api/base/endpoint";
import { wireReview } from "./wire";

/** RFC 9457. The type is the same on every install. */
export function problem(status: number, code: string, detail: string, members = {}, headers = {}): Reply {
  const body = { type: `urn:holdshort:problem:${code}`, title: STATUS_CODES[status], status, code, detail, ...members };
  return reply(serialize(body), status, { "content-type": "application/problem+json", ...headers });
}

const unavailable = (detail: string) => problem(503, "unavailable", detail, {}, { "retry-after": "2" });

async function refusalReply({ code, message, details }: Refusal, caller: Caller | undefined): Promise<Reply> {
  // The conflict may have moved the review out of the caller's sight.
  const review =
    caller && details.reviewId ? await getReviewAfterRefusal(caller, details.reviewId).catch(() => null) : null;
  const members = {
    errors: details.errors,
    stale_fields: details.staleFields,
    halted_by: details.haltedBy,
    review: review ? wireReview(review) : undefined,
  };
  return problem(statusOf(code), code, message, members, {
    ...(details.retryAfterSeconds && { "retry-after": String(details.retryAfterSeconds) }),
    ...(code === "unauthenticated" && { "www-authenticate": "Bearer" }),
  });
}

/** The one place where an error becomes a reply. What is unexpected is logged, and its text stays out of the reply. */
export async function errorReply(error: unknown, request: Request, caller: Caller | undefined): Promise<Reply> {
  if (isRefusal(error)) return refusalReply(error, caller);
  // Nobody is left to read it. The status is the one that nginx logs for a caller who hung up.
  if (request.signal.aborted) return reply("", 499, {});
  logFailure(`${request.method} ${new URL(request.url).pathname}`, error);
  if (isDatabaseAway(error)) return unavailable("The database cannot be reached. Try again.");
  if (isDatabaseUnwritable(error)) return unavailable("The database can store nothing at present. Try again.");
  return problem(500, "internal_error", "Something went wrong on the server. Do not treat this as an approval.");
}
