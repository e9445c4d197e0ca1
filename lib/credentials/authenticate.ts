import { eq, sql } from "drizzle-orm";
import { agentKeys, tokens } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { timedCache } from "@/lib/base/cache";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { findHolder } from "./find-holder";
import { AGENT_KEY_PREFIX, USER_TOKEN_PREFIX } from "./new-credential";
import { recordRefusal } from "./record-refusal";

/** Revoking must hold within a second on every replica. */
const callers = timedCache<Caller>("callers", { ttl: 250, max: 10_000 });

async function lookUp(hash: string): Promise<Caller | null> {
  const holder = await findHolder(hash);
  if (!holder) await recordRefusal(hash);
  else if (holder.isUseDue) {
    const table = holder.caller.type === "agent" ? agentKeys : tokens;
    await runtime().db.update(table).set({ lastUsedAt: sql`now()` }).where(eq(table.hash, hash));
  }
  return holder?.caller ?? null;
}

/** Who holds this Bearer credential. */
export async function authenticate(credential: string, hash = digest(credential)): Promise<Caller | null> {
  const isOurs = credential.startsWith(AGENT_KEY_PREFIX) || credential.startsWith(USER_TOKEN_PREFIX);
  return isOurs ? callers(hash, () => lookUp(hash)) : null;
}
