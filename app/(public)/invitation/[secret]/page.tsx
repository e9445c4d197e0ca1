import type { Metadata } from "next";
import { DeadLink, NoPasswordLink } from "@/components/accounts/dead-link";
import { EntryCard } from "@/components/accounts/entry-card";
import { InvitationForm } from "@/components/accounts/entry-forms";
import { findLinkHolder } from "@/lib/accounts/redeem-link";
import { passwordsAreOn } from "@/lib/credentials/password-switch";

export const metadata: Metadata = { title: "Your invitation" };

export default async function InvitationPage({ params }: { params: Promise<{ secret: string }> }) {
  const { secret } = await params;
  if (!passwordsAreOn()) return <NoPasswordLink />;
  const user = await findLinkHolder("invitation", secret);
  if (!user) return <DeadLink advice="If you have not joined yet, ask an admin for a new invitation." />;
  return (
    <EntryCard title="Join Holdshort" lead={`You are invited as ${user.email}, with the ${user.role} role.`}>
      <InvitationForm secret={secret} email={user.email} name={user.name} />
    </EntryCard>
  );
}
