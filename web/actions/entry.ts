"use server";

import { RedirectType, redirect } from "next/navigation";
import { beginPasskeySignIn } from "@/lib/accounts/passkeys/sign-in";
import { type Redemption, redeemLink } from "@/lib/accounts/redeem-link";
import { returnPath } from "@/lib/accounts/return-path";
import { completeSetup, type FirstAdmin } from "@/lib/accounts/setup";
import { asAnyone } from "@/web/action";
import { beginSso, signIn, signOut } from "@/web/auth";

async function enter(email: string, password: string, path: string): Promise<never> {
  await signIn({ email, password });
  redirect(path, RedirectType.replace);
}

export async function signInAction(email: string, password: string, next: string) {
  return asAnyone(() => enter(email, password, returnPath(next)));
}

export async function beginPasskeySignInAction() {
  return asAnyone(beginPasskeySignIn);
}

export async function signInWithPasskeyAction(signed: unknown, next: string) {
  return asAnyone(async () => {
    await signIn({ signed: JSON.stringify(signed) });
    redirect(returnPath(next), RedirectType.replace);
  });
}

export async function beginSsoAction(next: string) {
  return asAnyone(() => beginSso(returnPath(next)));
}

export async function completeSetupAction(input: FirstAdmin) {
  return asAnyone(async () => enter((await completeSetup(input)).email, input.password, "/"));
}

export async function redeemLinkAction(input: Redemption) {
  return asAnyone(async () => enter((await redeemLink(input)).email, input.password, "/"));
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirect: false, redirectTo: "/" });
  redirect("/sign-in");
}
