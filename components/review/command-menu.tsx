import { Ellipsis } from "lucide-react";
import { useRef } from "react";
import type { Command } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";

export function CommandMenu({ commands }: { commands: Command[] }) {
  // It runs once the menu has given the focus back, since it may want the focus itself.
  const chosen = useRef<Command | null>(null);
  return (
    <Menu
      trigger={
        <Button variant="ghost" size="icon" aria-label="More for this review">
          <Ellipsis aria-hidden />
        </Button>
      }
      onClosed={() => {
        chosen.current?.run();
        chosen.current = null;
      }}
    >
      {commands.map((command) => (
        <MenuItem
          key={command.label}
          className="justify-between gap-6"
          onSelect={() => {
            chosen.current = command;
          }}
        >
          {command.label}
          {command.key && <KeyHint of={command.key} />}
        </MenuItem>
      ))}
    </Menu>
  );
}
