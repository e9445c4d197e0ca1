import { ListTree } from "lucide-react";
import { useCommands } from "@/components/keyboard/commands";
import { preference } from "@/components/keyboard/preference";
import { Button } from "@/components/ui/button";

export const groupsByRun = preference("group-by-run", false);

export function GroupingSwitch() {
  const on = groupsByRun.useValue();
  const toggle = () => groupsByRun.set(!on);
  useCommands([{ label: on ? "Stop grouping by run" : "Group by run", group: "Queue", run: toggle }]);
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Group by run"
      title="Group by run"
      aria-pressed={on}
      className="aria-pressed:bg-selected aria-pressed:text-ink"
      onClick={toggle}
    >
      <ListTree aria-hidden />
    </Button>
  );
}
