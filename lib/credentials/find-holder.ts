import { itemsWith, runBatched } from "@/db/batch";
import { fromStoredText } from "@/db/columns";
import type { Caller, UserActor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { KEY_IS_LIVE } from "./agent-keys";
import { passwordsAreOn } from "./password-switch";
import { LEADS_OF_USER, QUEUES_OF_USER, toUserActor } from "./user-actor";

export interface Holder {
  caller: Caller;
  /** Whether a key or a token has no recorded use in the last minute. */
  isUseDue: boolean;
}

type Found = [
  id: string,
  name: string,
  email: string | null,
  role: UserActor["role"],
  queues: string[],
  leads: string[],
  due: boolean,
];

const FIND = `
  select coalesce(agents.id, users.id), coalesce(agents.name, users.name), users.email, users.role, ${QUEUES_OF_USER},
    ${LEADS_OF_USER},
    coalesce(coalesce(agent_keys.last_used_at, tokens.last_used_at) < now() - interval '1 minute', true), item.ordinality
  from ${itemsWith("hash text, sign_in uuid, passwords boolean")}
  left join agent_keys on agent_keys.hash = item.hash and ${KEY_IS_LIVE}
  left join agents on agents.id = agent_keys.agent_id
  left join tokens on tokens.hash = item.hash and tokens.revoked_at is null
  left join sign_ins on sign_ins.id = item.sign_in and sign_ins.expires_at > now()
    and (item.passwords or sign_ins.method = 'oidc')
    and (sign_ins.method <> 'password' or not exists (select from install where require_passkeys))
  left join users on users.id = coalesce(tokens.user_id, sign_ins.user_id) and users.disabled_at is null
  where agents.id is not null or users.id is not null`;

/**
 * Who holds a credential now, or null if it has ended. This is the only test of a live credential. A credential is
 * the digest of an agent's key or of a user's token, or the id of a browser's sign-in.
 */
export async function findHolder(credential: string): Promise<Holder | null> {
  const isDigest = credential.startsWith("sha256:");
  const item = isDigest ? { hash: credential } : { sign_in: credential, passwords: passwordsAreOn() };
  const found = await runBatched(runtime().db, FIND, item);
  if (!found) return null;
  const [id, name, email, role, queues, leads, isUseDue] = found as Found;
  if (email === null) return { caller: { type: "agent", id, name }, isUseDue };
  return {
    caller: toUserActor({ id, name: fromStoredText(name), email, role, queues, leads }, isDigest ? "api" : "web"),
    isUseDue,
  };
}

/** The same for several. Those that have ended are left out. */
export async function findCallers(credentials: Iterable<string>): Promise<Map<string, Caller>> {
  const found = await Promise.all(Array.from(credentials, async (each) => [each, await findHolder(each)] as const));
  return new Map(found.flatMap(([credential, holder]) => (holder ? [[credential, holder.caller]] : [])));
}
