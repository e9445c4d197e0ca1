import { type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "./button";
import { EmptyState } from "./empty-state";

/** Stands in for a page that is missing or out of reach, and leads back to the queue. */
export function DeadEnd({
  icon = SearchX,
  title,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  children: ReactNode;
}) {
  return (
    <EmptyState
      icon={icon}
      level={1}
      title={title}
      className="h-full"
      action={<ButtonLink href="/">Go to the queue</ButtonLink>}
    >
      {children}
    </EmptyState>
  );
}
