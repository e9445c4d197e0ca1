"use client";

import { LogOut, UserRound } from "lucide-react";
import Link from "next/link";
import { useTheme } from "next-themes";
import { type ReactNode, startTransition, useEffect } from "react";
import { setSigningOut } from "@/components/browser/requests";
import { forgetUnsent } from "@/components/browser/unsent-store";
import { Menu, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import type { Role } from "@/lib/base/actors";

export interface UserMenuProps {
  trigger: ReactNode;
  email: string;
  userRole: Role;
  signOut: () => Promise<unknown>;
}

const THEMES = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export function UserMenu({ trigger, email, userRole, signOut }: UserMenuProps) {
  const { theme, setTheme } = useTheme();
  useEffect(() => () => setSigningOut(false), []);
  function leave() {
    setSigningOut(true);
    startTransition(async () => void (await forgetUnsent().then(signOut)));
  }
  return (
    <Menu trigger={trigger} startsOpen>
      <MenuLabel>
        <span className="block truncate text-sm font-medium text-ink">{email}</span>
        <span className="capitalize">{userRole}</span>
      </MenuLabel>
      <MenuSeparator />
      <MenuItem asChild>
        <Link href="/account">
          <UserRound aria-hidden />
          Account
        </Link>
      </MenuItem>
      <MenuSeparator />
      <MenuChoices label="Theme" value={theme} onChange={setTheme} choices={THEMES} />
      <MenuSeparator />
      <MenuItem onSelect={leave}>
        <LogOut aria-hidden />
        Sign out
      </MenuItem>
    </Menu>
  );
}
