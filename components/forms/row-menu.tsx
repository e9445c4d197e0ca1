import { Ellipsis } from "lucide-react";
import { useRef } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";

export interface RowAction {
  label: string;
  danger?: boolean;
  /** Opens the action's dialog. */
  open: () => void;
}

export function RowMenu({ subject, actions }: { subject: string; actions: RowAction[] }) {
  const trigger = useRef<HTMLButtonElement>(null);
  function choose({ open }: RowAction) {
    // A dialog gives the focus back to where it was, and by then the menu's item is gone.
    trigger.current?.focus();
    open();
  }
  return (
    <Menu
      trigger={
        <Button ref={trigger} variant="ghost" size="icon" aria-label={`Actions for ${subject}`}>
          <Ellipsis aria-hidden />
        </Button>
      }
    >
      {actions.map((action) => (
        <MenuItem key={action.label} danger={action.danger} onSelect={() => choose(action)}>
          {action.label}
        </MenuItem>
      ))}
    </Menu>
  );
}
