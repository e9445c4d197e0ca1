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
  /** The provider has more groups than it lists, and they could not be fetched. */
  groupsWithheld: boolean;
}

/** The first that applies wins. An auditor comes before an operator, so that whoever audits does not also decide. */
const PRECEDENCE: Role[] = ["admin", "manager", "auditor", "operator"];

/** A claim by its whole name, which may be a URL, or else by a path such as `realm_access.roles`. */
const claimAt = (claims: Claims, name: string): unknown =>
  claims[name] ?? name.split(".").reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);

/** These keys of the map stand for an address or a domain, so that no group can be named to pass for one. */
export const NOT_A_GROUP = /^(email|domain):/i;

/** Providers send a flag as a boolean or as text, and Entra ID also as "1". */
const isSet = (flag: unknown): boolean => ["true", "1"].includes(String(flag));

/** Whether the provider does not list the groups, and names a source for them or says only that there are some. */
export const isOverage = ({ groupsClaim }: SsoSettings, claims: Claims): boolean =>
  claimAt(claims, groupsClaim) === undefined &&
  (claimAt(claims, `_claim_names.${groupsClaim}`) !== undefined ||
    (groupsClaim === "groups" && isSet(claims.hasgroups)));

/** Anyone can open a personal Google account under a company's address, and it stays verified after they leave. */
const isAuthorityOn = ({ issuer }: SsoSettings, idToken: Claims, email: string | null): boolean =>
  new URL(issuer).hostname !== "accounts.google.com" || Boolean(idToken.hd || email?.endsWith("@gmail.com"));

/** Providers differ in which of the two holds a claim. The ID token wins. `fetched` are the groups of an overage. */
export function readIdentity(sso: SsoSettings, idToken: Claims, userInfo: Claims = {}, fetched?: string[]): Identity {
  const claims = { ...userInfo, ...idToken };
  const addressIn = ({ email }: Claims) => field.email.safeParse(email).data ?? null;
  const email = addressIn(claims);
  // Entra ID sends no `email_verified`. Its `xms_edov` says that the owner of the address's domain is verified.
  const vouches = (source: Claims) => addressIn(source) === email && isSet(source.email_verified ?? source.xms_edov);
  const verified = (vouches(idToken) || vouches(userInfo)) && isAuthorityOn(sso, idToken, email);
  const listed = claimAt(claims, sso.groupsClaim) ?? fetched;
  const names = [
    ...[listed].flat().filter((name) => typeof name === "string" && !NOT_A_GROUP.test(name)),
    verified && `email:${email}`,
    typeof idToken.hd === "string" && `domain:${idToken.hd.toLowerCase()}`,
  ];
  const groups = names.flatMap((name) => (typeof name === "string" && sso.groups.get(name)) || []);
  return {
    issuer: new URL(sso.issuer).href,
    subject: String(idToken.sub),
    email,
    verified,
    name: field.name.safeParse(claims.name).data,
    role: PRECEDENCE.find((role) => groups.some((group) => group.role === role)) ?? null,
    queues: [...new Set(groups.flatMap(({ queues }) => queues))].filter((queue) => queue !== DEFAULT_QUEUE).sort(),
    groupsWithheld: fetched === undefined && isOverage(sso, claims),
  };
}
