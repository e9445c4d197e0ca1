import { runtime } from "./runtime";

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** Logs an unexpected error. A failed query's own message quotes its parameters, so only its cause is written. */
export function logFailure(during: string, error: unknown): void {
  const root = rootCause(error);
  runtime().log.error({ during, error: root instanceof Error ? root.stack : String(root) }, "failure");
}

/** Socket errors, the driver's own, and PostgreSQL's for lost connections, too many of them, and shutdown. */
const AWAY = /^(ECONN|ETIMEDOUT|EPIPE|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|CONNECT|08|53300|57P0)/;

/** A full disk, and a database that is read-only or a standby. */
const UNWRITABLE = /^(53100|25006)$/;

function hasCode(error: unknown, code: RegExp): boolean {
  const root = rootCause(error);
  return root instanceof Error && "code" in root && code.test(String(root.code));
}

export const isDatabaseAway = (error: unknown): boolean => hasCode(error, AWAY);

export const isDatabaseUnwritable = (error: unknown): boolean => hasCode(error, UNWRITABLE);
