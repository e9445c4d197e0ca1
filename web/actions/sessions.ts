"use server";

import type { UserActor } from "@/lib/base/actors";
import { revokeGrant } from "@/lib/reviews/sessions/grants";
import { sessionOf, startSession, stopSession } from "@/lib/reviews/sessions/stop";
import { asUser } from "@/web/action";

/** A page may know a session's id only masked, so it names one of the session's reviews where there is one. */
export interface RunRef {
  agent: string;
  session_id: string;
  review_id: string | null;
}

const named = (user: UserActor, { agent, session_id, review_id }: RunRef) =>
  review_id ? sessionOf(user, review_id) : { agent, session_id };

export async function stopRunAction(run: RunRef, note: string) {
  return asUser(async (user) => void (await stopSession(user, { ...(await named(user, run)), note })));
}

export async function startRunAction(run: RunRef, note: string) {
  return asUser(async (user) => void (await startSession(user, { ...(await named(user, run)), note })));
}

export async function revokeGrantAction(id: string) {
  return asUser(async (user) => void (await revokeGrant(user, id)));
}
