import { customFetch, type NextAuthConfig } from "next-auth";
import type { OIDCConfig } from "next-auth/providers";
import { returnPath } from "@/lib/accounts/return-path";
import { type Claims, readIdentity } from "@/lib/accounts/sso/identity";
import { fetchOverage } from "@/lib/accounts/sso/overage";
import { isTrustworthy } from "@/lib/accounts/sso/settings";
import { recordProviderError, signInWithIdentity } from "@/lib/accounts/sso/sign-in";
import type { SsoRefusal } from "@/lib/accounts/sso/types";
import { runtime } from "@/lib/base/runtime";
import type { SsoSettings } from "@/lib/base/settings";

export const PROVIDER_ID = "oidc";
const CALLBACK_PATH = `/api/auth/callback/${PROVIDER_ID}`;
const PROVIDER_TIMEOUT_MS = 10_000;

const refusalPage = (reason: SsoRefusal) => `${runtime().publicUrl}/sign-in/refused?reason=${reason}`;

const askProvider: typeof fetch = async (address, init) => {
  const url = new URL(String(address));
  if (!isTrustworthy(url)) throw new Error(`The provider's endpoint ${url.origin} is not https.`);
  // Next turns 127.0.0.1 into localhost in a request's address, and the provider wants the one that it was first given.
  if (init?.body instanceof URLSearchParams) init.body.set("redirect_uri", runtime().publicUrl + CALLBACK_PATH);
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS) });
  const { status } = response;
  if (!response.ok) runtime().log.warn({ endpoint: url.origin + url.pathname, status }, "the OIDC provider refused");
  return response;
};

/** State, nonce and PKCE verifier travel in cookies sealed with the install's secret, so any replica can finish. */
export const ssoProvider = ({ name, issuer, clientId, clientSecret, scopes }: SsoSettings): OIDCConfig<Claims> => ({
  id: PROVIDER_ID,
  type: "oidc",
  name,
  issuer,
  clientId,
  clientSecret,
  checks: ["pkce", "state", "nonce"],
  authorization: { params: { scope: scopes } },
  // Asks the userinfo endpoint as well. The ID token is checked all the same.
  idToken: false,
  profile: () => ({}),
  [customFetch]: askProvider,
});

/** next-auth has checked the token by now, but hands over its claims or the userinfo, and never both. */
const claimsOf = (idToken = ""): Claims => JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString());

export const ssoCallbacks = (sso: SsoSettings): NextAuthConfig["callbacks"] => ({
  async signIn({ user, account, profile }) {
    if (account?.provider !== PROVIDER_ID) return true;
    const claims = claimsOf(account.id_token);
    const fetched = await fetchOverage(sso, { ...profile, ...claims }, account.access_token);
    const result = await signInWithIdentity(sso, readIdentity(sso, claims, profile, fetched));
    if ("refused" in result) return refusalPage(result.refused);
    user.id = result.signInId;
    return true;
  },
  redirect({ url }) {
    const { publicUrl } = runtime();
    return publicUrl + returnPath(url.startsWith(publicUrl) ? url.slice(publicUrl.length) : url);
  },
});

/** next-auth sends the browser to its error page when a sign-in fails inside it. */
export function isErrorPage(address: string): boolean {
  const { pathname, searchParams } = new URL(address, runtime().publicUrl);
  return pathname === "/sign-in" && searchParams.has("error");
}

/** Audits a return from the provider that failed, and shows why. Any other reply passes as it is. */
export async function explainFailedReturn(request: Request, response: Response): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const isReturn = runtime().sso && pathname === CALLBACK_PATH;
  if (!isReturn || !isErrorPage(response.headers.get("location") ?? "/")) return response;
  const code = searchParams.get("error")?.slice(0, 100);
  if (code) runtime().log.warn({ code }, "the OIDC provider refused");
  await recordProviderError();
  return Response.redirect(refusalPage("provider_error"));
}
