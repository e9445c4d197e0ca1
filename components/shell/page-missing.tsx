import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function PageMissing() {
  return (
    <EmptyState
      icon={SearchX}
      level={1}
      title="Page not found"
      className="h-full"
      action={<ButtonLink href="/">Go to the queue</ButtonLink>}
    >
      There is nothing at this address, or your role does not reach it.
    </EmptyState>
  );
}
