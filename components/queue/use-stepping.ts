import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useCommands } from "@/components/keyboard/commands";
import type { Queue } from "@/components/workspace/use-queue";
import type { Decided } from "@/components/workspace/workspace";
import { turnKey } from "@/lib/reviews/turns";
import type { QueueView, ReviewHead } from "@/lib/reviews/types";
import type { useAddress } from "./use-address";

/** With this few rows left below the selected one, the next page is fetched. */
const LOOK_AHEAD = 5;

interface Scene {
  userId: string;
  view: QueueView;
  address: ReturnType<typeof useAddress>;
  queue: Queue;
  rows: ReviewHead[];
}

/** Moves through the rows: by key, and onward after a decision. */
export function useStepping({ userId, view, address: { id, search, go }, queue: { query, items }, rows }: Scene) {
  const [steppedTo, setSteppedTo] = useState<string | null>(null);
  const [decided, setDecided] = useState<Decided | null>(null);
  /** The version at which each review was decided here. */
  const [handled, setHandled] = useState(new Map<string, number>());
  if (steppedTo && id && steppedTo !== id) setSteppedTo(null);

  function step(to: ReviewHead, how?: "replace") {
    setSteppedTo(to.id);
    go({ id: to.id, search }, how);
  }

  // Rows that are frozen, or a few decisions behind, may look as if they still waited.
  const fresh = new Set(items);
  const waits = (row: ReviewHead) =>
    fresh.has(row) &&
    handled.get(row.id) !== row.version &&
    (view === "unknown" || (row.status === "pending" && !row.approvals.by.some((by) => by.id === userId)));
  const place = rows.findIndex((row) => row.id === id);
  const current = rows[place];

  // Rows above the one that the user picked are left for last. An urgent arrival is not among them, so it comes sooner.
  const [passed, setPassed] = useState({ at: "", ids: new Set<string>() });
  if (current && passed.at !== current.id + search)
    setPassed({ at: current.id + search, ids: new Set(rows.slice(0, place).map((row) => row.id)) });
  const waiting = rows.filter((row) => row !== current && waits(row));
  const onward = current ? waiting.filter((row) => !passed.ids.has(row.id)) : waiting;
  const next = onward.find((row) => current && turnKey(row) === turnKey(current)) ?? onward[0] ?? waiting[0] ?? null;
  const [above, below] = [rows[place - 1], rows[place + 1]];

  const { fetchNextPage } = query;
  const runsShort = place >= 0 && rows.length - place <= LOOK_AHEAD && query.hasNextPage && !query.isError;
  const wantsMore = runsShort && !query.isFetching && rows.length >= (items?.length ?? 0);
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  const goBack = () => decided && step(decided.review);
  useCommands([
    { label: "Next review", key: "j", group: "Queue", disabled: !below, run: () => below && step(below, "replace") },
    {
      label: "Previous review",
      key: "k",
      group: "Queue",
      disabled: !above,
      run: () => above && step(above, "replace"),
    },
    {
      label: "Back to the last one decided",
      key: "b",
      group: "Queue",
      disabled: !decided || decided.review.id === id,
      run: goBack,
    },
  ]);

  // The server answers some time after the key was pressed, and the user may have gone elsewhere by then.
  const now = useRef<((done: Decided) => boolean) | null>(null);
  useLayoutEffect(() => {
    now.current = (done) => {
      setDecided(done);
      setHandled(new Map(handled).set(done.review.id, done.review.version));
      if (!next || done.review.id !== id) return false;
      setPassed({ ...passed, at: next.id + search });
      step(next);
      return true;
    };
    return () => {
      now.current = null;
    };
  });

  return {
    next,
    /** The reviews that a key or a decision leads to. */
    ahead: [...new Set([next?.id, below?.id])].filter((each) => each !== undefined),
    stepped: steppedTo !== null && steppedTo === id,
    decided,
    goBack,
    goOn: (done: Decided) => now.current?.(done) ?? false,
  };
}
