import { and, eq, type SQL } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { users } from "@/db/schema";
import { nameFrom } from "@/lib/accounts/add-user";
import { recordFailure } from "@/lib/accounts/record-failure";
import { insertUser, lockAdmins, type UserRow } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import { runtime } from "@/lib/base/runtime";
import type { SsoSettings } from "@/lib/base/settings";
import { SYSTEM } from "@/lib/base/system-actors";
import { startSignIn } from "@/lib/credentials/sign-ins";
import { toUserActor } from "@/lib/credentials/user-actor";
import { disableByGroups, followGroups } from "./follow-groups";
import type { Identity } from "./identity";
import { link } from "./link";
import type { SsoRefusal } from "./types";

export type SsoResult = { signInId: string } | { refused: SsoRefusal };

const lockWhere = async (tx: Transaction, where: SQL | undefined): Promise<UserRow | undefined> =>
  (await tx.select().from(users).where(where).for("no key update"))[0];

const isDisabledByAdmin = (user: UserRow) => user.disabledAt !== null && !user.disabledByGroups;

/** The account for an identity that is seen for the first time: the one with its address, or else a new one. */
async function adopt(tx: Transaction, sso: SsoSettings, identity: Identity): Promise<UserRow | SsoRefusal> {
  const { email, role, verified } = identity;
  if (!role) return "no_group";
  if (!email) return "no_email";
  let user = await lockWhere(tx, eq(users.email, email));
  if (!verified && (user || sso.requireVerifiedEmail)) return "unverified_email";
  if (user?.issuer === identity.issuer) return "email_taken";
  if (user && isDisabledByAdmin(user)) return "disabled";
  if (!user) {
    user = await insertUser(tx, { email, role, name: identity.name ?? nameFrom(email) });
    await recordAudit(tx, SYSTEM, { action: "user.created", data: { email, role } });
  }
  await link(tx, user, identity);
  return user;
}

async function admit(tx: Transaction, sso: SsoSettings, identity: Identity): Promise<SsoResult> {
  const { issuer, subject, role, queues } = identity;
  if (identity.groupsWithheld) return { refused: "groups_withheld" };
  // A role may change below. The lock also lines up two first sign-ins of one person.
  await lockAdmins(tx);
  const linked = await lockWhere(tx, and(eq(users.issuer, issuer), eq(users.subject, subject)));
  const user = linked ?? (await adopt(tx, sso, identity));
  if (typeof user === "string") return { refused: user };
  if (isDisabledByAdmin(user)) return { refused: "disabled" };
  if (!role) {
    await disableByGroups(tx, user);
    return { refused: "no_group" };
  }
  const current = await followGroups(tx, user, role, queues);
  return {
    signInId: await startSignIn(tx, toUserActor(current, "web"), { provider: { issuer, hours: sso.signInHours } }),
  };
}

/** For an identity that the provider has just vouched for. A refusal is returned, and audited. */
export async function signInWithIdentity(sso: SsoSettings, identity: Identity): Promise<SsoResult> {
  const result = await runtime().db.transaction((tx) => admit(tx, sso, identity));
  if ("refused" in result) {
    const { email, issuer, subject } = identity;
    await recordFailure({ action: "sign_in.failed", data: { email, reason: result.refused, issuer, subject } });
  }
  return result;
}

/** For a return from the provider that proved no identity. */
export const recordProviderError = (): Promise<void> =>
  recordFailure({ action: "sign_in.failed", data: { email: null, reason: "provider_error" } });
