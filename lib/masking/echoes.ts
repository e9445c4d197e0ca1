import { isSetting, looksGenerated } from "./looks";
import type { Span } from "./types";

/** A shorter value would match ordinary words and numbers. */
const isDistinct = (secret: string): boolean =>
  secret.length >= 6 || (secret.length >= 4 && /[a-z]/i.test(secret) && /[^a-z\s.-]/i.test(secret));

export const MAX_KNOWN_SECRETS = 1000;
const MAX_KNOWN_CHARACTERS = 100_000;

const LONGEST_SPELLED = 4096;

/** The ways in which a secret may be repeated: as it is, within JSON or a URL, or without its "Bearer" or cookie name. */
export function spellingsOf(secret: string): string[] {
  if (!isDistinct(secret) || isSetting(secret)) return [];
  if (secret.length > LONGEST_SPELLED || /^[\w.-]+$/.test(secret)) return [secret];
  const parts = /^(?:bearer|basic|token) |=/i.test(secret) ? secret.split(/[\s;=]+/).filter(looksGenerated) : [];
  const lines = secret.includes("\n") ? secret.split(/\s+/).filter((line) => line.length >= 32) : [];
  const inUrl = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, JSON.stringify(secret).slice(1, -1), inUrl, ...parts, ...lines];
}

interface State {
  next: Map<number, State>;
  fallback?: State;
  /** Of the longest secret that ends here. */
  length: number;
}

function buildTrie(known: string[]): State {
  const root: State = { next: new Map(), length: 0 };
  let room = MAX_KNOWN_CHARACTERS;
  for (const secret of known.slice(0, MAX_KNOWN_SECRETS)) {
    if (!isDistinct(secret) || secret.length > room) continue;
    room -= secret.length;
    let state = root;
    for (let i = 0; i < secret.length; i++) {
      const next = state.next.get(secret.charCodeAt(i)) ?? { next: new Map(), length: 0 };
      state.next.set(secret.charCodeAt(i), next);
      state = next;
    }
    state.length = secret.length;
  }
  return root;
}

/** Finds every place where text repeats a known secret, in one pass however many there are (Aho-Corasick). */
export function echoFinder(known: string[]): (text: string) => Span[] {
  const root = buildTrie(known);
  if (root.next.size === 0) return () => [];

  const step = (from: State | undefined, code: number): State => {
    for (let state = from; state; state = state.fallback) {
      const next = state.next.get(code);
      if (next) return next;
    }
    return root;
  };
  const queue = [root];
  for (const state of queue) {
    for (const [code, next] of state.next) {
      next.fallback = step(state.fallback, code);
      next.length ||= next.fallback.length;
      queue.push(next);
    }
  }

  const mayStart = new Uint8Array(256);
  for (const code of root.next.keys()) mayStart[code % 256] = 1;

  return (text) => {
    const spans: Span[] = [];
    let state = root;
    for (let end = 1; end <= text.length; end++) {
      const code = text.charCodeAt(end - 1);
      if (state === root && !mayStart[code % 256]) continue;
      state = step(state, code);
      if (state.length === 0) continue;
      const [start, last] = [end - state.length, spans.at(-1)];
      if (last && start >= last[0] && start <= last[1]) last[1] = end;
      else spans.push([start, end]);
    }
    return spans;
  };
}
