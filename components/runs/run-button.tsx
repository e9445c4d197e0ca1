import { useState } from "react";
import { Button } from "@/components/ui/button";
import type { RunRef } from "@/web/actions/sessions";
import { type RunChange, RunDialog } from "./run-dialog";

/** The dialog keeps the change that it was opened for, even if a colleague makes that change first. */
export function RunButton({ run, isStopped }: { run: RunRef; isStopped: boolean }) {
  const [change, setChange] = useState<RunChange | null>(null);
  return (
    <>
      <Button onClick={() => setChange(isStopped ? "start" : "stop")}>
        {isStopped ? "Start again…" : "Stop the run…"}
      </Button>
      {change && <RunDialog change={change} run={run} onClose={() => setChange(null)} />}
    </>
  );
}
