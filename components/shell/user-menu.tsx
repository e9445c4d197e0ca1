"use client";

import { LogOut, UserRound } from "lucide-react";
import Link from "next/link";
import { useTheme } from "next-themes";
import { startTransition } from "react";
import { forgetDrafts } from "@/components/editor/draft-store";
import { Button } from "@/components/ui/button";
import { Menu, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import type { Role } from "@/lib/access/types";

export interface UserMenuProps {
  name: string;
  email: string;
  userRole: Role;
  signOut: () => Promise<unknown>;
}

const THEMES = [
  { value: "system", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export function UserMenu({ name, email, userRole, signOut }: UserMenuProps) {
  const { theme, setTheme } = useTheme();
  const [initial] = name;
  return (
    <Menu
      trigger={
        <Button variant="ghost" aria-label={`Account menu, ${name}`} className="gap-2 px-[5px] max-md:px-[9px]">
          <span className="max-w-48 truncate pl-1 max-md:hidden">{name}</span>
          <span
            aria-hidden
            className="grid size-6 place-items-center rounded-full border bg-selected text-xs text-ink uppercase"
          >
            {initial}
          </span>
        </Button>
      }
    >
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
      <MenuItem onSelect={() => startTransition(async () => void (await forgetDrafts().then(signOut)))}>
        <LogOut aria-hidden />
        Sign out
      </MenuItem>
    </Menu>
  );
}
