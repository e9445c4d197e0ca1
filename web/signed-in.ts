import { workUnitAsyncStorage } from "next/dist/server/app-render/work-unit-async-storage.external";
import { redirect, unstable_rethrow } from "next/navigation";
import { cache } from "react";
import { findUserWithoutPasskey } from "@/lib/accounts/passkeys/sign-in";
import { returnPath } from "@/lib/accounts/return-path";
import type { UserActor } from "@/lib/base/actors";
import { isRefusal, messageForForm, Refusal } from "@/lib/base/errors";
import { statusOf } from "@/lib/base/http-status";
import { logFailure } from "@/lib/base/log-failure";
import { can, type Permission } from "@/lib/base/permissions";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { whileAllowed } from "@/lib/credentials/while-allowed";
import { auth } from "./auth";

export const currentSignInId = cache(async (): Promise<string | null> => (await auth())?.signInId ?? null);

export const currentUser = cache(async (): Promise<UserActor | null> => {
  const signInId = await currentSignInId();
  return signInId ? findSignedInUser(signInId) : null;
});

export async function userWithoutPasskey(): Promise<UserActor | null> {
  const signInId = await currentSignInId();
  return signInId ? findUserWithoutPasskey(signInId) : null;
}

/** Next has no public way for a layout to learn its address, short of a proxy.ts. The sign-in journey guards this. */
function requestedPath(): string | null {
  const store = workUnitAsyncStorage.getStore();
  return store?.type === "request" ? store.url.pathname + store.url.search : null;
}

/** For pages and layouts. Whoever is signed out comes back to the same address after signing in. */
export async function requireUser(permission?: Permission): Promise<UserActor> {
  const user = await currentUser();
  if (!user) {
    const next = returnPath(requestedPath());
    redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
  }
  if (permission && !can(user, permission)) redirect("/forbidden");
  return user;
}

/** For server actions and route handlers, which answer with a refusal and not with a page. */
export async function signedInUser(): Promise<UserActor> {
  const user = await currentUser();
  if (!user) throw new Refusal("unauthenticated", "You are signed out. Sign in again to go on.");
  return user;
}

const json = (body: unknown, status: number) =>
  Response.json(body ?? null, { status, headers: { "cache-control": "no-store" } });

/** Makes a GET route handler for the pages' own reads. A `Response`, such as a download, ends with the sign-in. */
export function signedInJson<Params = Record<string, string>>(
  read: (user: UserActor, request: Request, params: Params) => Promise<unknown>,
) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    try {
      const caller = await signedInUser();
      const result = await read(caller, request, await context.params);
      if (!(result instanceof Response)) return json(result, 200);
      const credential = (await currentSignInId()) ?? "";
      return new Response(result.body && whileAllowed({ caller, credential }, result.body), result);
    } catch (error) {
      unstable_rethrow(error);
      if (isRefusal(error)) return json({ code: error.code, message: messageForForm(error) }, statusOf(error.code));
      logFailure(`GET ${new URL(request.url).pathname}`, error);
      return json({ code: "failed", message: "The server could not read this. Try again in a moment." }, 500);
    }
  };
}
