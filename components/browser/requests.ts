import { isRefusal, REFUSAL_CODES, Refusal } from "@/lib/base/errors";
import type { ActionResult } from "@/web/action";

let signingOut = false;

/** A read that is refused during a sign-out must not load the sign-in page again, under someone who is typing there. */
export function setSigningOut(value: boolean): void {
  signingOut = value;
}

function leaveToSignIn(): void {
  if (signingOut || location.pathname === "/sign-in") return;
  const next = location.pathname + location.search;
  location.assign(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
}

/** Reads one of the pages' own routes. Throws a Refusal when the server says no, and any other error when it is out of reach. */
export async function readJson<Value>(path: string, timeoutSeconds = 10): Promise<Value> {
  const response = await fetch(`/api/ui/${path}`, { signal: AbortSignal.timeout(timeoutSeconds * 1000) });
  if (response.ok) return response.json();
  const problem: { code?: string; message: string } = await response.json();
  const code = REFUSAL_CODES.find((known) => known === problem.code);
  if (code === "unauthenticated") leaveToSignIn();
  throw code ? new Refusal(code, problem.message) : new Error(problem.message);
}

export const isOutage = (error: Error | null): boolean => error !== null && !isRefusal(error);

export type Failure = Omit<Extract<ActionResult<unknown>, { ok: false }>, "code"> & { code: string };

/** A server action throws when the connection drops, and when the server was upgraded since the page loaded. */
export async function callAction<Value>(
  action: () => Promise<ActionResult<Value>>,
): Promise<{ ok: true; value: Value } | Failure> {
  try {
    const result = await action();
    if (!result.ok && result.code === "unauthenticated") leaveToSignIn();
    return result;
  } catch {
    const message = "The server did not confirm this. It may be out of reach, or upgraded since this page loaded.";
    return { ok: false, code: "lost", message, errors: [] };
  }
}
