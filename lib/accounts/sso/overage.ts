// Entra ID lists at most 200 groups in a token. For a person in more, it names where Microsoft Graph has them.
import { z } from "zod";
import { runtime } from "@/lib/base/runtime";
import type { SsoSettings } from "@/lib/base/settings";
import { type Claims, isOverage } from "./identity";
import { isTrustworthy } from "./settings";

const TIME_LIMIT_MS = 10_000;
/** Tokens may still name the retired Azure AD Graph. `/me` needs no right to read other users. */
const OWN_GROUPS = "https://graph.microsoft.com/v1.0/me/getMemberObjects";
const GRAPH_HOSTS = ["graph.windows.net", "graph.microsoft.com"];

const sources = z.object({
  _claim_names: z.record(z.string(), z.string()),
  _claim_sources: z.record(z.string(), z.object({ endpoint: z.url() })),
});
const memberObjects = z.object({ value: z.array(z.string()) });

/** Where to ask. Only the provider can have named the address. */
export function overageAddress(sso: SsoSettings, claims: Claims): URL | null {
  const { data } = sources.safeParse(claims);
  const url = URL.parse(data?._claim_sources[data._claim_names[sso.groupsClaim] ?? ""]?.endpoint ?? "");
  if (!isOverage(sso, claims) || !url?.pathname.endsWith("/getMemberObjects") || !isTrustworthy(url)) return null;
  return GRAPH_HOSTS.includes(url.hostname) ? new URL(OWN_GROUPS) : url;
}

/** The ids of the person's groups. Undefined if the token lists them itself, or if they cannot be had. */
export async function fetchOverage(sso: SsoSettings, claims: Claims, accessToken = ""): Promise<string[] | undefined> {
  const url = overageAddress(sso, claims);
  if (!url) return undefined;
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${accessToken}`, "content-type": "application/json" },
      body: JSON.stringify({ securityEnabledOnly: false }),
      redirect: "error",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return memberObjects.parse(await response.json()).value;
  } catch (error) {
    runtime().log.warn(
      { host: url.host, cause: (error as Error).message },
      "the OIDC provider did not give the groups",
    );
    return undefined;
  }
}
