import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { currentUser } from "@/app/session";
import { EntryCard } from "@/components/accounts/entry-card";
import { SignInForm } from "@/components/accounts/entry-forms";
import { Notice } from "@/components/ui/notice";
import { returnPath } from "@/lib/access/return-path";
import { needsSetup } from "@/lib/accounts/setup";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  const next = returnPath((await searchParams).next);
  if (await currentUser()) redirect(next);
  return (
    <>
      <EntryCard title="Sign in">
        {(await needsSetup()) && (
          <Notice tone="info" title="There is no admin yet">
            Open the setup link that Holdshort printed in its terminal or log when it started. A restart prints a new
            one.
          </Notice>
        )}
        <SignInForm next={next} />
      </EntryCard>
      <p className="text-center text-xs text-muted">Forgot your password? Ask an admin for a reset link.</p>
    </>
  );
}
