import { and, eq, isNull, sql } from "drizzle-orm";
import { agentKeys, agents, tokens, users } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { processState, runtime } from "@/lib/base/runtime";
import { keyIsLive } from "./agent-keys";
import { knownCaller } from "./known-callers";
import { AGENT_KEY_PREFIX, USER_TOKEN_PREFIX } from "./new-credential";
import { recordRefusal } from "./record-refusal";
import { actorColumns, toUserActor } from "./user-actor";

type Credentials = typeof agentKeys | typeof tokens;

const useIsDue = ({ lastUsedAt }: Credentials) =>
  sql<boolean>`(${lastUsedAt} is null or ${lastUsedAt} < now() - interval '1 minute')`;

function prepareLookups() {
  const { db } = runtime();
  const hash = sql.placeholder("hash");
  return {
    agent: db
      .select({ id: agents.id, name: agents.name, due: useIsDue(agentKeys) })
      .from(agentKeys)
      .innerJoin(agents, eq(agents.id, agentKeys.agentId))
      .where(and(eq(agentKeys.hash, hash), keyIsLive))
      .prepare("authenticate_agent"),
    user: db
      .select({ ...actorColumns, due: useIsDue(tokens) })
      .from(tokens)
      .innerJoin(users, eq(users.id, tokens.userId))
      .where(and(eq(tokens.hash, hash), isNull(tokens.revokedAt), isNull(users.disabledAt)))
      .prepare("authenticate_user"),
  };
}

async function recordUse(table: Credentials, hash: string): Promise<void> {
  await runtime()
    .db.update(table)
    .set({ lastUsedAt: sql`now()` })
    .where(and(eq(table.hash, hash), useIsDue(table)));
}

async function lookUp(credential: string, hash: string): Promise<Caller | null> {
  const lookups = processState("authenticate", prepareLookups);
  if (credential.startsWith(AGENT_KEY_PREFIX)) {
    const [agent] = await lookups.agent.execute({ hash });
    if (agent?.due) await recordUse(agentKeys, hash);
    if (agent) return { type: "agent", id: agent.id, name: agent.name };
    await recordRefusal(hash);
  }
  if (credential.startsWith(USER_TOKEN_PREFIX)) {
    const [user] = await lookups.user.execute({ hash });
    if (user?.due) await recordUse(tokens, hash);
    if (user) return toUserActor(user, "api");
    await recordRefusal(hash);
  }
  return null;
}

/** Who holds this Bearer credential. */
export function authenticate(credential: string, hash = digest(credential)): Promise<Caller | null> {
  return knownCaller(hash, () => lookUp(credential, hash));
}
