import { Lock } from "lucide-react";
import type { Metadata } from "next";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export const metadata: Metadata = { title: "Not allowed" };

export default function ForbiddenPage() {
  return (
    <EmptyState
      icon={Lock}
      level={1}
      title="Your role does not reach that page"
      className="h-full"
      action={<ButtonLink href="/">Go to the queue</ButtonLink>}
    >
      If you need it for your work, ask an admin to change your role.
    </EmptyState>
  );
}
