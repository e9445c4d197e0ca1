import type { AccountEvent } from "@/lib/audit/actions/accounts";
import { recordAudit } from "@/lib/audit/record";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { countAttempt, MAX_ATTEMPTS } from "./throttle";

/** Audit rows in one throttle window for all unknown addresses together. There is no end to those. */
export const MAX_UNKNOWN_ADDRESS_ROWS = 20;

type Failure = Extract<AccountEvent, { action: "sign_in.failed" | "sign_in.throttled" }>;

/** A known address needs no bound here: its guesses are throttled. */
async function isWithinBound({ data }: Failure): Promise<boolean> {
  if ("subject" in data && data.subject)
    return (await countAttempt(`refused ${digest(data.subject)}`)).attempts <= MAX_ATTEMPTS;
  return data.email !== null || (await countAttempt("unknown addresses")).attempts <= MAX_UNKNOWN_ADDRESS_ROWS;
}

export async function recordFailure(event: Failure): Promise<void> {
  if (await isWithinBound(event)) await runtime().db.transaction((tx) => recordAudit(tx, SYSTEM, event));
}
