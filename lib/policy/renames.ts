import { isDeepStrictEqual } from "node:util";
import type { Rename } from "@/lib/audit/actions/policy";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import { type PolicyDocument, peopleOf, type Queue } from "./types";

export interface QueueChanges {
  renamed: Rename[];
  removed: string[];
}

const onlyIn = (one: PolicyDocument, other: PolicyDocument): Queue[] =>
  one.queues.filter(
    ({ name }) => name !== DEFAULT_QUEUE && name !== MANAGERS_QUEUE && !other.queues.some((each) => each.name === name),
  );

const rulesNaming = ({ rules }: PolicyDocument, queue: string) =>
  new Set(rules.filter((rule) => rule.queue === queue || rule.escalate_to?.includes(queue)).map(({ name }) => name));

/** Tells the queues that a new policy renames from those that it removes. Where two could be meant, it does not guess. */
export function queueChanges(before: PolicyDocument, after: PolicyDocument): QueueChanges {
  const [gone, added] = [new Set(onlyIn(before, after)), new Set(onlyIn(after, before))];
  const hasSameMembers = (was: Queue, now: Queue) =>
    peopleOf(was).length > 0 && isDeepStrictEqual(new Set(peopleOf(was)), new Set(peopleOf(now)));
  function hasSameRules(was: Queue, now: Queue): boolean {
    const rules = rulesNaming(before, was.name);
    // With none of the same people, it is another team, and the old team's reviews are not theirs to read.
    const stay = new Set(peopleOf(now));
    const isSameTeam = peopleOf(was).length === 0 || peopleOf(was).some((email) => stay.has(email));
    return isSameTeam && rules.size > 0 && isDeepStrictEqual(rules, rulesNaming(after, now.name));
  }

  const renamed: Rename[] = [];
  for (const isRename of [(was: Queue, now: Queue) => now.renamed_from === was.name, hasSameRules, hasSameMembers]) {
    const pairs = [...gone].flatMap((was) =>
      [...added].filter((now) => isRename(was, now)).map((now) => ({ was, now })),
    );
    for (const { was, now } of pairs) {
      if (pairs.filter((pair) => pair.was === was || pair.now === now).length > 1) continue;
      renamed.push({ from: was.name, to: now.name });
      gone.delete(was);
      added.delete(now);
    }
  }
  return { renamed, removed: [...gone].map(({ name }) => name) };
}
