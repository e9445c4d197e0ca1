// A replica trusts what it has read for a moment, so another replica's change holds here only after that moment.
import { LRUCache } from "lru-cache";
import { processState } from "./runtime";

/** Longer than a transaction takes from its audit row to its commit. */
const BYPASS_MS = 1000;

const bypass = () => processState("cache bypass", () => ({ until: -Infinity }));

/** Call it while making a change that a cache may hold, so that the change holds in this process at once. */
export function bypassCaches(): void {
  bypass().until = performance.now() + BYPASS_MS;
}

/** Returns a function that gives a key's value from the cache, or else from `load`. Null is never kept. */
export function timedCache<Value extends object>(name: string, limits: { ttl: number; max: number }) {
  const entries = () => processState(name, () => new LRUCache<string, { value: Value; start: number }>(limits));
  return async <Loaded extends Value | null>(key: string, load: () => Promise<Loaded>): Promise<Value | Loaded> => {
    const kept = entries().get(key);
    if (kept && kept.start > bypass().until) return kept.value;
    // The age counts from before the query, since that is how old its answer may be.
    const start = performance.now();
    const value = await load();
    if (value) entries().set(key, { value, start }, { start });
    else entries().delete(key);
    return value;
  };
}
