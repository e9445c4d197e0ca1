import { z } from "zod";
import { json, type Reply } from "@/server/api/base/endpoint";

export const preferHeader = z.object({
  Prefer: z.string().optional().describe("`return=minimal` leaves out what the caller has already, or rarely needs."),
});

/** RFC 7240: the header is a list, and a preference may have parameters. */
export const prefersMinimal = (request: Request): boolean =>
  /(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])/i.test(request.headers.get("prefer") ?? "");

/** A reply that says so if it is minimal. */
export function preferred(value: unknown, minimal: boolean, status = 200): Reply {
  const reply = json(value, status);
  if (minimal) reply.headers["preference-applied"] = "return=minimal";
  return reply;
}
