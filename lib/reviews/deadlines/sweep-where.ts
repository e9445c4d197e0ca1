import { type SQL, sql } from "drizzle-orm";
import type { Actor } from "@/lib/base/actors";
import { isDatabaseAway, isDatabaseUnwritable, logFailure } from "@/lib/base/log-failure";
import { processState, runtime } from "@/lib/base/runtime";
import { changeReview } from "@/lib/reviews/core/transition";

/** What falls due meanwhile waits for the end of a page. */
const PAGE = 100;
/** Enough to share statements, and few enough that a request never waits long for a connection. */
const AT_ONCE = 25;

type Step = Parameters<typeof changeReview>[2];

/** `free` is false for a review that another transaction has locked, which would keep all the others waiting. */
const findPage = (due: SQL, except: string[], order?: SQL) =>
  runtime().db.execute<{ id: string; free: boolean }>(sql`
    select id, exists (select from reviews where id = page.id for no key update skip locked) as free
    from (
      select id from reviews where (${due}) and id <> all (${`{${except}}`}::uuid[])
      ${order && sql`order by ${order}`} limit ${sql.raw(String(PAGE))}
    ) as page`);

/** A review that cannot be changed is logged once, until it recovers. A fault of the database ends the sweep. */
async function sweepOne(by: Actor, id: string, step: Step): Promise<"changed" | "unchanged" | "failed"> {
  const failing = processState("reviews that fail a sweep", () => new Set<string>());
  let changed = false;
  try {
    await changeReview(by, id, async (review, db) => {
      const transition = await step(review, db);
      changed = transition !== null;
      return transition;
    });
    failing.delete(id);
    return changed ? "changed" : "unchanged";
  } catch (error) {
    if (isDatabaseAway(error) || isDatabaseUnwritable(error)) throw error;
    if (!failing.has(id)) logFailure(`the sweep of review ${id}`, error);
    failing.add(id);
    return "failed";
  }
}

/**
 * Takes `step` for every review that is `due`, and must thereby end its being due or return null. `step` looks again,
 * so any number of replicas can sweep at once. Returns false if a review is left for the next sweep.
 */
export async function sweepWhere(
  by: Actor,
  due: SQL,
  step: Step,
  { order, stopping }: { order?: SQL; stopping?: AbortSignal } = {},
): Promise<boolean> {
  const passedOver: string[] = [];
  let complete = true;

  async function visit({ id, free }: { id: string; free: boolean }): Promise<void> {
    const result = free ? await sweepOne(by, id, step) : "locked";
    if (result !== "changed") passedOver.push(id);
    if (result === "locked" || result === "failed") complete = false;
  }

  for (;;) {
    const page = await findPage(due, passedOver, order);
    for (let start = 0; start < page.length; start += AT_ONCE) {
      if (stopping?.aborted) return false;
      await Promise.all(page.slice(start, start + AT_ONCE).map(visit));
    }
    if (page.length < PAGE) return complete;
  }
}
