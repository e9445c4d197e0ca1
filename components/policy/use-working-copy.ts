import { useState } from "react";
import { unsentKey } from "@/components/browser/unsent-store";
import type { PolicyVersion } from "@/lib/policy/types";

interface WorkingCopy {
  source: string;
  /** The version that was in force when the working copy was begun. */
  basedOn: number;
}

function load(key: string): WorkingCopy | null {
  try {
    const { source, basedOn } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    return typeof source === "string" && typeof basedOn === "number" ? { source, basedOn } : null;
  } catch {
    return null;
  }
}

/** False where the browser has no room for it, or allows no storage. */
function save(key: string, copy: WorkingCopy | null): boolean {
  try {
    sessionStorage.removeItem(key);
    if (copy) sessionStorage.setItem(key, JSON.stringify(copy));
    return true;
  } catch {
    return copy === null;
  }
}

/** The one text that the forms and the YAML both edit. It lasts as long as the tab, through reloads, or until sign-out. */
export function useWorkingCopy(userId: string, inForce: PolicyVersion) {
  const key = unsentKey(userId, "policy");
  const [{ copy, saved }, setState] = useState(() => ({ copy: load(key), saved: true }));
  const store = (next: WorkingCopy | null) => setState({ copy: next, saved: save(key, next) });
  const { source, basedOn } = copy ?? { source: inForce.source, basedOn: inForce.version };
  return {
    source,
    basedOn,
    saved,
    changed: source !== inForce.source,
    write: (next: string, base = basedOn) => store(next === inForce.source ? null : { source: next, basedOn: base }),
    discard: () => store(null),
  };
}
