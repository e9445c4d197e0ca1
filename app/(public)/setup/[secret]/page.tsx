import type { Metadata } from "next";
import { DeadLink, NoPasswordLink } from "@/components/accounts/dead-link";
import { EntryCard } from "@/components/accounts/entry-card";
import { SetupForm } from "@/components/accounts/entry-forms";
import { isSetupLinkLive, needsSetup } from "@/lib/accounts/setup";
import { passwordsAreOn } from "@/lib/credentials/password-switch";

export const metadata: Metadata = { title: "Create the admin" };

export default async function SetupPage({ params }: { params: Promise<{ secret: string }> }) {
  const { secret } = await params;
  if (!passwordsAreOn()) return <NoPasswordLink />;
  if (!(await isSetupLinkLive(secret))) {
    const advice = (await needsSetup()) ? "Restart Holdshort to print a new one." : "Holdshort already has an admin.";
    return <DeadLink advice={advice} />;
  }
  return (
    <EntryCard title="Create the admin" lead="This first account invites everyone else and creates the agents' keys.">
      <SetupForm secret={secret} />
    </EntryCard>
  );
}
