"use client";

import { usePathname } from "next/navigation";
import { TabLink, Tabs } from "@/components/ui/tabs";

export function Navigation({ places }: { places: { href: string; label: string; short?: string }[] }) {
  const inReview = usePathname().startsWith("/reviews/");
  return (
    <Tabs label="Main" className="flex-1">
      {places.map(({ href, label, short }) => (
        <TabLink
          key={href}
          href={href}
          className="max-[25rem]:px-1"
          aria-label={short && label}
          current={href === "/" && inReview ? true : undefined}
        >
          <span className={short && "max-sm:hidden"}>{label}</span>
          {short && <span className="sm:hidden">{short}</span>}
        </TabLink>
      ))}
    </Tabs>
  );
}
