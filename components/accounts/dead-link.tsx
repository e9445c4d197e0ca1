import { ButtonLink } from "@/components/ui/button";
import { EntryCard } from "./entry-card";

export function DeadEnd({ title, advice }: { title: string; advice: string }) {
  return (
    <EntryCard title={title} lead={advice}>
      <ButtonLink href="/sign-in" className="w-full">
        Go to sign-in
      </ButtonLink>
    </EntryCard>
  );
}

export function DeadLink({ advice }: { advice: string }) {
  return <DeadEnd title="This link no longer works" advice={`It has been used, or it has expired. ${advice}`} />;
}

export function NoPasswordLink() {
  return <DeadEnd title="Passwords are turned off" advice="This link would set one. Use single sign-on instead." />;
}
