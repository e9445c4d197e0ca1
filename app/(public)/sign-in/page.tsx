import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { EntryCard } from "@/components/accounts/entry-card";
import { SignInForm, SsoForm } from "@/components/accounts/entry-forms";
import { Callout } from "@/components/ui/callout";
import { returnPath } from "@/lib/accounts/return-path";
import { needsSetup } from "@/lib/accounts/setup";
import { runtime } from "@/lib/base/runtime";
import { passwordsAreOn } from "@/lib/credentials/password-switch";
import { currentUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  const next = returnPath((await searchParams).next);
  if (await currentUser()) redirect(next);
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
      </EntryCard>
      {passwords && (
        <p className="text-center text-xs text-muted">Forgot your password? Ask an admin for a reset link.</p>
      )}
    </>
  );
}
