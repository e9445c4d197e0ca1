import type { Metadata } from "next";
import { DeadLink, NoPasswordLink } from "@/components/accounts/dead-link";
import { EntryCard } from "@/components/accounts/entry-card";
import { ResetForm } from "@/components/accounts/entry-forms";
import { findLinkHolder } from "@/lib/accounts/redeem-link";
import { passwordsAreOn } from "@/lib/credentials/password-switch";

export const metadata: Metadata = { title: "Choose a new password" };

export default async function ResetPage({ params }: { params: Promise<{ secret: string }> }) {
  const { secret } = await params;
  if (!passwordsAreOn()) return <NoPasswordLink />;
  const user = await findLinkHolder("reset", secret);
  if (!user) return <DeadLink advice="If you still cannot sign in, ask an admin for a new one." />;
  return (
    <EntryCard title="Choose a new password" lead={`For ${user.email}.`}>
      <ResetForm secret={secret} email={user.email} />
    </EntryCard>
  );
}
