import { runtime } from "@/lib/runtime";

/** Logs an unexpected error. A failed query's own message quotes its parameters, so only its cause is written. */
export function logFailure(during: string, error: unknown): void {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  runtime().log.error({ during, error: root instanceof Error ? root.stack : String(root) }, "failure");
}
