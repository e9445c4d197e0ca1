import { setTimeout as sleep } from "node:timers/promises";
import type { History } from "./history";
import type { Random } from "./random";

export interface Reply {
  status: number;
  /** A refusal's. */
  code?: string;
  text: string;
}

export type Post = (credential: string, path: string, body: string, headers?: object) => Promise<Reply>;

const DROPPED_SHARE = 0.04;
const CUT_SHARE = 0.02;
/** Longer than the longest wait, so a request that gets this far has hung. */
const HANG_MS = 70_000;
/** Within the 120 seconds for which a resume may be repeated. */
const PATIENCE_MS = 100_000;

/** Posts as a careful caller does, over a bad network: the same request again, until there is a definite answer. */
export function clientFor(url: string, history: History, random: Random, stopping: AbortSignal): Post {
  const count = (what: string | number) => {
    history.replies[what] = (history.replies[what] ?? 0) + 1;
  };

  async function tryOnce(path: string, init: RequestInit): Promise<Reply | null> {
    const luck = random();
    const cuts = luck < CUT_SHARE;
    const signal = AbortSignal.timeout(cuts ? Math.ceil(random() * 30) : HANG_MS);
    let reply: Reply;
    try {
      const response = await fetch(`${url}/api/v1${path}`, { ...init, signal });
      reply = { status: response.status, text: await response.text() };
    } catch {
      if (signal.aborted && !cuts) throw new Error(`${path} hung`);
      if (signal.aborted) history.faults["request cut short"]++;
      count("no reply");
      return null;
    }
    count(reply.status);
    if (reply.status >= 500) return null;
    if (luck < 1 - DROPPED_SHARE) return reply.status < 400 ? reply : { ...reply, code: JSON.parse(reply.text).code };
    history.faults["reply dropped"]++;
    return null;
  }

  return async (credential, path, body, headers) => {
    const init = { method: "POST", body, headers: { authorization: `Bearer ${credential}`, ...headers } };
    const end = Date.now() + PATIENCE_MS;
    for (let pause = 20; Date.now() < end; pause = Math.min(2 * pause, 500)) {
      stopping.throwIfAborted();
      const reply = await tryOnce(path, init);
      if (reply) return reply;
      await sleep(pause);
    }
    throw new Error(`${path} had no definite answer in ${PATIENCE_MS / 1000} seconds`);
  };
}
