import { useState } from "react";
import { draftKey } from "@/components/browser/unsent-store";
import type { PolicyVersion } from "@/lib/policy/types";

interface Draft {
  source: string;
  /** The version that was in force when the draft was begun. */
  basedOn: number;
}

function load(key: string): Draft | null {
  try {
    const { source, basedOn } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    return typeof source === "string" && typeof basedOn === "number" ? { source, basedOn } : null;
  } catch {
    return null;
  }
}

/** False where the browser has no room for it, or allows no storage. */
function save(key: string, draft: Draft | null): boolean {
  try {
    sessionStorage.removeItem(key);
    if (draft) sessionStorage.setItem(key, JSON.stringify(draft));
    return true;
  } catch {
    return draft === null;
  }
}

/** The one text that the forms and the YAML both edit. It lasts as long as the tab, through reloads, or until sign-out. */
export function usePolicyDraft(userId: string, inForce: PolicyVersion) {
  const key = draftKey(userId, "policy");
  const [{ draft, saved }, setState] = useState(() => ({ draft: load(key), saved: true }));
  const store = (next: Draft | null) => setState({ draft: next, saved: save(key, next) });
  const { source, basedOn } = draft ?? { source: inForce.source, basedOn: inForce.version };
  return {
    source,
    basedOn,
    saved,
    changed: source !== inForce.source,
    write: (next: string, base = basedOn) => store(next === inForce.source ? null : { source: next, basedOn: base }),
    discard: () => store(null),
  };
}
