import { setTimeout as sleep } from "node:timers/promises";
import { processState, runtime } from "@/lib/base/runtime";

const TOPIC = "holdshort_reviews";
/** A NOTIFY holds 8,000 bytes. */
const IDS_PER_NOTIFY = 200;
/** Under load, the ids that arrive within this time share one NOTIFY. */
const GATHER_MS = 20;

/**
 * Passes review ids between replicas. A NOTIFY goes after the commit, since PostgreSQL commits transactions that
 * carry one in single file. So one can be lost, and whoever listens must also poll.
 */
function createAnnouncer() {
  const client = runtime().db.$client;
  const untold: string[] = [];
  let telling = false;

  async function flush(): Promise<void> {
    telling = true;
    while (untold.length) {
      await client.notify(TOPIC, untold.splice(0, IDS_PER_NOTIFY).join()).catch(() => {});
      await sleep(GATHER_MS);
    }
    telling = false;
  }

  return {
    tell(id: string): void {
      // A pooler would leave a LISTEN on a connection that is nobody's, so behind one no replica listens.
      if (runtime().pooled) return;
      untold.push(id);
      if (!telling) flush();
    },
    listen: (heard: (id: string) => void) =>
      client.listen(TOPIC, (ids) => {
        for (const id of ids.split(",")) heard(id);
      }),
  };
}

export const announcer = () => processState("announcer", createAnnouncer);
