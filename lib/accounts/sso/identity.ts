import * as field from "@/lib/accounts/schemas";
import { DEFAULT_QUEUE, type Role } from "@/lib/base/actors";
import type { SsoSettings } from "@/lib/base/settings";

export type Claims = Record<string, unknown>;

/** Who the provider says that a person is, and what their groups give them. */
export interface Identity {
  issuer: string;
  subject: string;
  email: string | null;
  verified: boolean;
  name: string | undefined;
  /** Null for someone in no group that has a role. */
  role: Role | null;
  queues: string[];
}

/** The first that applies wins. An auditor comes before an operator, so that whoever audits does not also decide. */
const PRECEDENCE: Role[] = ["admin", "manager", "auditor", "operator"];

/** A claim by its whole name, which may be a URL, or else by a path such as `realm_access.roles`. */
const claimAt = (claims: Claims, name: string): unknown =>
  claims[name] ?? name.split(".").reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);

/** Providers differ in which of the two holds a claim. The ID token wins. */
export function readIdentity(sso: SsoSettings, idToken: Claims, userInfo: Claims = {}): Identity {
  const claims = { ...userInfo, ...idToken };
  const addressIn = ({ email }: Claims) => field.email.safeParse(email).data ?? null;
  const email = addressIn(claims);
  const vouches = (source: Claims) => addressIn(source) === email && String(source.email_verified) === "true";
  const grants = [claimAt(claims, sso.groupsClaim)]
    .flat()
    .flatMap((group) => (typeof group === "string" && sso.groups.get(group)) || []);
  return {
    issuer: new URL(sso.issuer).href,
    subject: String(idToken.sub),
    email,
    verified: vouches(idToken) || vouches(userInfo),
    name: field.name.safeParse(claims.name).data,
    role: PRECEDENCE.find((role) => grants.some((grant) => grant.role === role)) ?? null,
    queues: [...new Set(grants.flatMap(({ queues }) => queues))].filter((queue) => queue !== DEFAULT_QUEUE).sort(),
  };
}
