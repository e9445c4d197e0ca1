"use client";

import { useEffect, useState } from "react";
import { onDemand } from "@/components/keyboard/on-demand";
import { Button } from "@/components/ui/button";
import type { UserMenuProps } from "./user-menu";

// The menu's script is large for what it does, so the page starts without it.
const loadMenu = () => import("./user-menu");
const useMenu = onDemand(loadMenu);

export function UserButton({ name, ...user }: Omit<UserMenuProps, "trigger"> & { name: string }) {
  const [pressed, setPressed] = useState(false);
  const menu = useMenu(pressed, () => setPressed(false));
  // A failure is reported when the menu is asked for.
  useEffect(() => void loadMenu().catch(() => undefined), []);

  const [initial] = name;
  const button = (
    <Button
      variant="ghost"
      aria-label={`Account menu, ${name}`}
      aria-haspopup="menu"
      className="gap-2 px-[5px] max-md:px-[9px]"
      onClick={() => setPressed(true)}
    >
      <span className="max-w-48 truncate pl-1 max-md:hidden">{name}</span>
      <span
        aria-hidden
        className="grid size-6 place-items-center rounded-full border bg-selected text-xs text-ink uppercase"
      >
        {initial}
      </span>
    </Button>
  );
  return menu ? <menu.UserMenu {...user} trigger={button} /> : button;
}
