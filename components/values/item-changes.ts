import { diffArrays } from "diff";
import { diffJson } from "@/lib/base/json/diff";
import { parseStored } from "@/lib/base/json/parse";
import type { Change } from "@/lib/reviews/types";
import { commonEnds } from "./common-ends";
import { sourceOf, splitMembers } from "./members";

/** A list with more scattered changes than this is shown whole. */
const MAX_EDITS = 500;
const LOOK_AHEAD = 20;

export const isListChange = ({ before, after }: Change): boolean => before?.[0] === "[" && after?.[0] === "[";

const itemsOf = (list: string | null) => splitMembers(list ?? "").map((member) => sourceOf(list ?? "", member));

/** Which of the first `count` items is most like `item`. */
function likest(item: string, items: string[], from: number, count: number): number {
  const likeness = items.slice(from, from + Math.min(count, LOOK_AHEAD)).map((other) => {
    const { head, tail } = commonEnds(item, other);
    return head + tail;
  });
  return likeness.indexOf(Math.max(...likeness));
}

/** The runs that differ, each as how many items go and how many come, after how many that stay. */
function runsOf(before: string[], after: string[]) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  const [old, next] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (Math.min(old.length, next.length) === 0) return [{ stay: head, go: old.length, come: next.length }];
  let run = { stay: head, go: 0, come: 0 };
  const runs = [run];
  const parts = diffArrays(old, next, { maxEditLength: MAX_EDITS });
  for (const { added, removed, count } of parts ?? []) {
    if (added || removed) run[added ? "come" : "go"] += count;
    else {
      run = { stay: count, go: 0, come: 0 };
      runs.push(run);
    }
  }
  return parts && runs;
}

/**
 * A list that grew or shrank is recorded as one change. This names the items in it: a removed one by its old index,
 * and any other by its new one.
 */
export function itemChanges(change: Change): Change[] {
  if (!isListChange(change)) return [change];
  const [before, after] = [itemsOf(change.before), itemsOf(change.after)];
  const changes: Change[][] = [];
  let [old, next] = [0, 0];
  const remove = () =>
    changes.push([{ pointer: `${change.pointer}/${old}`, before: before[old++] ?? null, after: null }]);
  const add = () =>
    changes.push([{ pointer: `${change.pointer}/${next}`, before: null, after: after[next++] ?? null }]);

  for (const { stay, go, come } of runsOf(before, after) ?? []) {
    old += stay;
    next += stay;
    const [oldEnd, nextEnd] = [old + go, next + come];
    while (old < oldEnd && next < nextEnd) {
      const surplus = oldEnd - old - (nextEnd - next);
      if (surplus > 0) for (let skip = likest(after[next] ?? "", before, old, surplus + 1); skip > 0; skip--) remove();
      if (surplus < 0) for (let skip = likest(before[old] ?? "", after, next, 1 - surplus); skip > 0; skip--) add();
      const pointer = `${change.pointer}/${next}`;
      const [was, is] = [before[old++], after[next++]].map((item) => parseStored(item ?? "null"));
      changes.push(diffJson(was, is, pointer).flatMap(itemChanges));
    }
    while (old < oldEnd) remove();
    while (next < nextEnd) add();
  }
  const found = changes.flat();
  return found.length ? found : [change];
}
