"use client";

import dynamic from "next/dynamic";
import type { UserMenuProps } from "./user-menu";

// The menu's script is large for what it does, so the page starts without it.
const UserMenu = dynamic(() => import("./user-menu").then((module) => module.UserMenu), {
  ssr: false,
  loading: () => <span className="mx-1.5 size-6 shrink-0 rounded-full bg-selected max-md:mx-2.5" />,
});

export function UserButton(props: UserMenuProps) {
  return <UserMenu {...props} />;
}
