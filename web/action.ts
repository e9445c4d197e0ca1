import { unstable_rethrow } from "next/navigation";
import type { UserActor } from "@/lib/base/actors";
import { isRefusal, messageForForm, type RefusalCode, type RefusalDetails } from "@/lib/base/errors";
import { logFailure } from "@/lib/base/log-failure";
import { signedInUser } from "./signed-in";

export type ActionResult<T> =
  | { ok: true; value: T }
  | { ok: false; code: RefusalCode | "failed"; message: string; errors: NonNullable<RefusalDetails["errors"]> };

/** Wraps the few server actions that need no sign-in. Next would hide a thrown error's message from the page. */
export async function asAnyone<T>(run: () => Promise<T>): Promise<ActionResult<T>> {
  try {
    return { ok: true, value: await run() };
  } catch (error) {
    unstable_rethrow(error);
    if (isRefusal(error))
      return { ok: false, code: error.code, message: messageForForm(error), errors: error.details.errors ?? [] };
    logFailure("server action", error);
    return { ok: false, code: "failed", message: "Something went wrong on the server. Try again.", errors: [] };
  }
}

/** Wraps every other server action: each one is a public endpoint. */
export const asUser = <T>(run: (user: UserActor) => Promise<T>): Promise<ActionResult<T>> =>
  asAnyone(async () => run(await signedInUser()));
