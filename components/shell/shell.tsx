import Link from "next/link";
import type { ReactNode } from "react";
import { OverPages } from "@/components/browser/over-pages";
import { Keyboard } from "@/components/keyboard/keyboard";
import { buttonClass } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Mark } from "@/components/ui/wordmark";
import type { UserActor } from "@/lib/base/actors";
import { can, type Permission } from "@/lib/base/permissions";
import { Navigation } from "./navigation";
import { UserButton } from "./user-button";

const PLACES: { href: string; label: string; short?: string; permission: Permission }[] = [
  { href: "/", label: "Queue", permission: "review.read" },
  { href: "/grants", label: "Grants", permission: "review.follow" },
  { href: "/insights", label: "Insights", permission: "insights.read" },
  { href: "/audit", label: "Audit", permission: "audit.read" },
  { href: "/submit", label: "Post a payload", short: "Post", permission: "review.submit" },
  { href: "/settings", label: "Settings", permission: "install.configure" },
];

interface ShellProps {
  user: UserActor;
  signOut: () => Promise<unknown>;
  children: ReactNode;
}

/** Fills the window, and scrolls `<main>` alone, so that a page can pin things to its edges. */
export function Shell({ user, signOut, children }: ShellProps) {
  const places = PLACES.filter((place) => can(user, place.permission));
  return (
    <div className="flex h-dvh flex-col print:h-auto">
      <a href="#main" className={buttonClass({ className: "fixed -top-16 left-2 z-50 focus:top-2 print:hidden" })}>
        Skip to the content
      </a>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b bg-canvas pr-1 pl-3 max-[25rem]:gap-0.5 max-[25rem]:pl-1.5 md:gap-5 md:pr-3 md:pl-4 print:hidden">
        <Link
          href="/"
          prefetch={false}
          className={cn(
            "flex h-8 items-center gap-2 rounded-md text-base font-semibold tracking-tight",
            places.length === PLACES.length && "max-[30rem]:hidden",
          )}
        >
          <Mark className="size-6" />
          <span className="max-md:sr-only">Holdshort</span>
        </Link>
        <Navigation places={places} />
        <Keyboard places={places} />
        <UserButton name={user.name} email={user.email} userRole={user.role} signOut={signOut} />
      </header>
      <main id="main" tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto print:overflow-visible">
        <OverPages>{children}</OverPages>
      </main>
    </div>
  );
}
