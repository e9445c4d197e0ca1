import { and, eq, isNull, sql } from "drizzle-orm";
import { agentKeys, agents, signIns, tokens, users } from "@/db/schema";
import type { Access, Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { processState, runtime } from "@/lib/base/runtime";
import { keyIsLive } from "./agent-keys";
import { recordRefusal } from "./record-refusal";
import { signInIsLive } from "./sign-ins";
import { actorColumns, toUserActor } from "./user-actor";

type Callers = Map<string, Caller>;

/** Who holds each of these credentials now, in one query. Those that have ended are left out. */
export async function findCallers(credentials: Iterable<string>): Promise<Callers> {
  const signInId = sql`case when credential not like 'sha256:%' then credential::uuid end`;
  const rows = await runtime()
    .db.select({ credential: sql<string>`credential`, agent: { id: agents.id, name: agents.name }, user: actorColumns })
    .from(sql`unnest(${`{${[...credentials].join(",")}}`}::text[]) credential`)
    .leftJoin(agentKeys, and(eq(agentKeys.hash, sql`credential`), keyIsLive))
    .leftJoin(agents, eq(agents.id, agentKeys.agentId))
    .leftJoin(tokens, and(eq(tokens.hash, sql`credential`), isNull(tokens.revokedAt)))
    .leftJoin(signIns, and(eq(signIns.id, signInId), signInIsLive()))
    .leftJoin(users, and(eq(users.id, sql`coalesce(${tokens.userId}, ${signIns.userId})`), isNull(users.disabledAt)));
  const callers: Callers = new Map();
  for (const { credential, agent, user } of rows) {
    if (agent) callers.set(credential, { type: "agent", ...agent });
    else if (user) callers.set(credential, toUserActor(user, credential.startsWith("sha256:") ? "api" : "web"));
  }
  return callers;
}

interface Round {
  credentials: Set<string>;
  callers: Promise<Callers>;
}

const rounds = () =>
  processState("recheck", (): { next?: Round; last: Promise<unknown> } => ({ last: Promise.resolve() }));

/** The round that has not asked the database yet. It starts when the one before it ends. */
function nextRound(): Round {
  const state = rounds();
  if (state.next) return state.next;
  const credentials = new Set<string>();
  const callers = state.last.then(async () => {
    state.next = undefined;
    const found = await findCallers(credentials);
    for (const credential of credentials) if (!found.has(credential)) await recordRefusal(credential);
    return found;
  });
  state.last = callers.catch(() => {});
  state.next = { credentials, callers };
  return state.next;
}

/**
 * The caller as they are now, or a refusal. The query starts after the call, so it sees every revocation that was
 * committed before. All who ask at about the same time share it.
 */
export async function recheck({ credential }: Access): Promise<Access> {
  const round = nextRound();
  round.credentials.add(credential);
  const caller = (await round.callers).get(credential);
  if (!caller) throw new Refusal("unauthenticated", "This key or token is no longer valid.");
  return { credential, caller };
}
