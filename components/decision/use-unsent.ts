import { useEffect, useState } from "react";
import { loadArguments, loadUnsent, saveUnsent, tidyUnsent, unsentKey } from "@/components/browser/unsent-store";
import type { Verb } from "@/components/labels/verbs";
import { afterSending, BLANK, lifetimeOf, readUnsent, type Unsent, without } from "./unsent";

/** What a user has typed about one review. It outlives a reload, a closed tab and a sign-in that ran out. */
export function useUnsent(userId: string, reviewId: string) {
  const key = unsentKey(userId, reviewId);
  const [unsent, setUnsent] = useState(() => readUnsent(loadUnsent(key)));
  const [saved, setSaved] = useState(true);

  useEffect(() => void tidyUnsent(userId), [userId]);
  useEffect(() => {
    if (!unsent.apart) return;
    void loadArguments(key).then((text) =>
      setUnsent((now) => (now.apart ? { ...now, apart: false, arguments: text ?? null } : now)),
    );
  }, [key, unsent.apart]);

  function replace(next: Unsent) {
    setUnsent(next);
    setSaved(true);
    saveUnsent(key, next === BLANK ? null : next, lifetimeOf(next), () => setSaved(false));
  }
  const update = (change: Partial<Unsent>) => replace({ ...unsent, ...change });
  return {
    unsent,
    saved,
    update,
    open: (verb: Verb, version: number, change?: Partial<Unsent>) =>
      update({ ...change, verb, version: unsent.verb ? unsent.version : version }),
    close: () => update({ verb: null }),
    sent: (verb: Verb) => replace(afterSending(unsent, verb)),
    discard: (verbs: readonly Verb[]) => replace(without(unsent, verbs)),
  };
}

export type Forms = ReturnType<typeof useUnsent>;
