import { useEffect, useEffectEvent, useState } from "react";

async function reportFailure(): Promise<void> {
  const { toast } = await import("sonner");
  toast("Part of this page did not load. Check the connection, then reload.", { id: "script" });
}

/**
 * Makes a hook that fetches a script once it is wanted. Unlike a lazy component, a script that has arrived renders at
 * once, so it has the focus before the next key is pressed.
 */
export function onDemand<Script>(load: () => Promise<Script>) {
  let script: Script | undefined;
  return function useScript(wanted: boolean, onFailure?: () => void): Script | undefined {
    const [, setArrived] = useState(false);
    const fail = useEffectEvent(() => {
      onFailure?.();
      reportFailure().catch(() => undefined);
    });
    const missing = wanted && !script;
    useEffect(() => {
      if (!missing) return;
      load().then(
        (loaded) => {
          script = loaded;
          setArrived(true);
        },
        () => fail(),
      );
    }, [missing]);
    return wanted ? script : undefined;
  };
}
