import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { EntryCard } from "@/components/accounts/entry-card";
import { SignInForm, SsoForm } from "@/components/accounts/entry-forms";
import { FirstPasskeyForm, PasskeySignInForm } from "@/components/accounts/passkeys";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { returnPath } from "@/lib/accounts/return-path";
import { needsSetup } from "@/lib/accounts/setup";
import { runtime } from "@/lib/base/runtime";
import { passwordsAreOn } from "@/lib/credentials/password-switch";
import { relyingParty } from "@/lib/credentials/relying-party";
import { signOutAction } from "@/web/actions/entry";
import { currentUser, userWithoutPasskey } from "@/web/signed-in";

export const metadata: Metadata = { title: "Sign in" };

function FirstPasskey({ email }: { email: string }) {
  return (
    <EntryCard
      title="Add a passkey"
      lead={`A password is not enough here. From now on, ${email} signs in with this passkey.`}
    >
      <FirstPasskeyForm />
      <form action={signOutAction} className="grid">
        <Button type="submit" variant="ghost">
          Sign out
        </Button>
      </form>
    </EntryCard>
  );
}

export default async function SignInPage({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  const next = returnPath((await searchParams).next);
  if (await currentUser()) redirect(next);
  const newcomer = await userWithoutPasskey();
  if (newcomer) return <FirstPasskey email={newcomer.email} />;
  const { sso } = runtime();
  const passwords = passwordsAreOn();
  return (
    <>
      <EntryCard title="Sign in">
        {!sso && (await needsSetup()) && (
          <Callout tone="info" title="There is no admin yet">
            Open the setup link that Holdshort printed in its terminal or log when it started. A restart prints a new
            one.
          </Callout>
        )}
        {sso && <SsoForm next={next} provider={sso.name} />}
        {sso && passwords && (
          <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
            or with a password
          </p>
        )}
        {passwords && <SignInForm next={next} secondary={sso !== undefined} />}
        {passwords && relyingParty() && <PasskeySignInForm next={next} />}
      </EntryCard>
      {passwords && (
        <p className="text-center text-xs text-muted">Lost your password or passkey? Ask an admin for a reset link.</p>
      )}
    </>
  );
}
