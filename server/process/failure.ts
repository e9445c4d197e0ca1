import { isRefusal } from "@/lib/base/errors";

/** Something that whoever ran the command can put right. It is printed as one line, with no stack. */
export class Failure extends Error {}

export const codeOf = (error: unknown): unknown => (error instanceof Error && "code" in error ? error.code : undefined);

/** A failed query's own message quotes its parameters, so only what lies beneath it is shown. */
function rootOf(error: unknown): unknown {
  const beneath = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return beneath instanceof Error ? rootOf(beneath) : error;
}

export function reasonOf(error: unknown): string {
  const root = rootOf(error);
  return (root instanceof Error ? root.message : String(root)).replace(/\s+/g, " ").replace(/\.$/, "");
}

export function describeFailure(error: unknown): string {
  if (error instanceof Failure || isRefusal(error)) return error.message;
  const root = rootOf(error);
  return (root instanceof Error && root.stack) || String(root);
}
