import type { Metadata } from "next";
import { NameForm, PasswordForm } from "@/components/accounts/account-forms";
import { EmailChoicesSection } from "@/components/accounts/email-choices";
import { Passkeys } from "@/components/accounts/passkeys";
import { RepliesSection } from "@/components/accounts/replies";
import { Tokens } from "@/components/accounts/tokens";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { hasPassword } from "@/lib/accounts/has-password";
import { listOwnTokens } from "@/lib/accounts/list-tokens";
import { listOwnPasskeys } from "@/lib/accounts/passkeys/own";
import { can } from "@/lib/base/permissions";
import { readEmailChoices, sendsEmail } from "@/lib/notifications/channels/email-choices";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage() {
  const user = await requireUser("account.manage");
  const signsIn = await hasPassword(user);
  return (
    <Page className="max-w-3xl [&>section]:border-t [&>section]:pt-6">
      <PageHeader
        title="Account"
        description={<span className="wrap-anywhere">{`Signed in as ${user.email}, with the ${user.role} role.`}</span>}
      />
      <Section title="Profile" description="Decisions and the audit history name you by your email address.">
        <NameForm name={user.name} />
      </Section>
      <EmailChoicesSection choices={await readEmailChoices(user)} available={await sendsEmail()} />
      {signsIn && (
        <Section title="Password" description="Changing it signs you out everywhere else. Your tokens go on working.">
          <PasswordForm email={user.email} />
        </Section>
      )}
      <Passkeys passkeys={await listOwnPasskeys(user)} signsIn={signsIn} />
      {can(user, "review.decide") && <RepliesSection />}
      <Tokens tokens={await listOwnTokens(user)} />
    </Page>
  );
}
