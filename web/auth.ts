import NextAuth, { CredentialsSignin, type NextAuthConfig } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { signInWithPasskey } from "@/lib/accounts/passkeys/sign-in";
import { signInWithPassword } from "@/lib/accounts/sign-in";
import { digest } from "@/lib/base/digest";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { endSignIn, SIGN_IN_SECONDS } from "@/lib/credentials/sign-ins";
import { isErrorPage, PROVIDER_ID, ssoCallbacks, ssoProvider } from "./sso";

declare module "next-auth" {
  interface Session {
    signInId?: string;
  }
}

/** Carries a refusal through next-auth, which passes on only errors of its own. */
class SignInRefused extends CredentialsSignin {
  constructor(readonly refusal: Refusal) {
    super();
    this.code = refusal.code;
  }
}

/** `check` gives the id of a new sign-in, or throws a refusal. */
const provider = (id: string, check: (given: Record<string, unknown>) => Promise<string>) =>
  Credentials({
    id,
    async authorize(given) {
      try {
        return { id: await check(given) };
      } catch (error) {
        if (isRefusal(error)) throw new SignInRefused(error);
        logFailure("sign-in", error);
        throw new Error("The sign-in could not be checked.");
      }
    },
  });

/** next-auth passes on only text. */
function readAnswer(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return null;
  }
}

const OWN_PROVIDERS = [
  provider("credentials", signInWithPassword),
  provider("passkey", ({ signed }) => signInWithPasskey(readAnswer(signed))),
];

/** Cookies ignore ports, so two installs on one host need different names to stay signed in side by side. */
function cookieName(secret: string): string {
  const prefix = process.env.AUTH_URL?.startsWith("https:") ? "__Host-" : "";
  return `${prefix}holdshort.${digest(`cookie:${secret}`).slice(-8)}`;
}

/** The cookie's subject is a sign-in, and not a user: all else is read from the database on each request. */
function configure(): NextAuthConfig {
  const { secret, sso } = runtime();
  return {
    secret,
    trustHost: true,
    basePath: "/api/auth",
    providers: sso ? [...OWN_PROVIDERS, ssoProvider(sso)] : OWN_PROVIDERS,
    pages: { signIn: "/sign-in", error: "/sign-in" },
    session: { strategy: "jwt", maxAge: SIGN_IN_SECONDS },
    cookies: { sessionToken: { name: cookieName(secret) } },
    callbacks: {
      ...(sso && ssoCallbacks(sso)),
      session: ({ session, token }) => ({ expires: session.expires, signInId: token.sub }),
    },
    events: {
      async signOut(ended) {
        if ("token" in ended && ended.token?.sub) await endSignIn(ended.token.sub);
      },
    },
    logger: {
      // Refused sign-ins are in the audit history, and a cookie that cannot be read only means "signed out".
      error(error) {
        const expected = "type" in error && ["CredentialsSignin", "JWTSessionError"].includes(String(error.type));
        if (!expected) logFailure("next-auth", (error.cause as { err?: unknown } | undefined)?.err ?? error);
      },
    },
  };
}

const nextAuth = NextAuth(configure);

export const { handlers, auth, signOut } = nextAuth;

/** Sets the cookie, or throws the `Refusal` that says why not. For server actions. */
export async function signIn(proof: { email: string; password: string } | { signed: string }): Promise<void> {
  try {
    await nextAuth.signIn("signed" in proof ? "passkey" : "credentials", {
      ...proof,
      redirect: false,
      redirectTo: "/",
    });
  } catch (error) {
    throw error instanceof SignInRefused ? error.refusal : error;
  }
}

/** Sets the cookies that the return is checked against, and gives the provider's address. For server actions. */
export async function beginSso(path: string): Promise<string> {
  if (!runtime().sso) throw new Refusal("not_found", "Single sign-on is not set up.");
  const address: string = await nextAuth.signIn(PROVIDER_ID, { redirect: false, redirectTo: path });
  if (!isErrorPage(address)) return address;
  throw new Refusal("conflict", "The sign-in provider did not answer as expected. Try again in a moment.");
}
