"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ComponentProps, type ReactNode, useState } from "react";
import { cn } from "./cn";

/** A row of links, of which one is the current page. */
export function Tabs({ label, className, children }: { label: string; className?: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className={cn("flex min-w-0 items-center gap-0.5 overflow-x-auto", className)}>
      {children}
    </nav>
  );
}

/** Without `current`, it is current on its own path and below it. */
export function TabLink({
  href,
  current,
  className,
  ...props
}: ComponentProps<"a"> & { href: string; current?: boolean }) {
  const path = usePathname();
  const isCurrent = current ?? (path === href || path.startsWith(`${href}/`));
  // Fetching every tab's page ahead would take a dozen requests, which the open page's own would wait behind.
  const [isWanted, setWanted] = useState(false);
  return (
    <Link
      href={href}
      prefetch={isWanted ? "auto" : false}
      onPointerEnter={() => setWanted(true)}
      onFocus={() => setWanted(true)}
      aria-current={isCurrent ? "page" : undefined}
      className={cn(
        "inline-flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap focus-visible:-outline-offset-2 max-md:h-9",
        isCurrent ? "bg-selected text-ink" : "text-muted hover:bg-subtle hover:text-ink",
        className,
      )}
      {...props}
    />
  );
}
