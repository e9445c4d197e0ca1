import { ButtonLink } from "@/components/ui/button";
import { EntryCard } from "./entry-card";

export function DeadLink({ advice }: { advice: string }) {
  return (
    <EntryCard title="This link no longer works" lead={`It has been used, or it has expired. ${advice}`}>
      <ButtonLink href="/sign-in" className="w-full">
        Go to sign-in
      </ButtonLink>
    </EntryCard>
  );
}
