import { del, get, keys, set } from "idb-keyval";

/** Browsers already hold text under this name. */
const PREFIX = "holdshort.draft.";
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** Local storage holds about 5 MB in all, and blocks the page while it writes. Longer arguments go to IndexedDB. */
const LONGEST_INLINE = 100_000;
const PAUSE_MS = 400;

interface Stored {
  arguments?: string | null;
  /** The arguments are in IndexedDB. */
  apart?: boolean;
  at?: number;
}

/** `tab` ends when the tab closes. `browser` lasts a week, or until the user signs out. */
export type Lifetime = "tab" | "browser";

const waiting = new Map<string, { write: () => void; timer: number }>();

/** Whatever is kept under such a key is removed at sign-out. */
export const unsentKey = (userId: string, subject: string): string => `${PREFIX}${userId}.${subject}`;

function read(storage: Storage, key: string): Stored | null {
  try {
    return JSON.parse(storage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

const isFresh = (stored: Stored | null) => Date.now() - (stored?.at ?? 0) < KEPT_MS;

/** A browser that allows no storage throws at any use of it, and then there is nothing to read or to remove. */
async function attempt<Value>(use: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await use();
  } catch {
    return undefined;
  }
}

function cancel(key: string): void {
  clearTimeout(waiting.get(key)?.timer);
  waiting.delete(key);
}

function writeWaiting(): void {
  for (const { write } of [...waiting.values()]) write();
}

export function loadUnsent(key: string): Stored {
  try {
    const lasting = read(localStorage, key);
    return read(sessionStorage, key) ?? (lasting && isFresh(lasting) ? lasting : {});
  } catch {
    return {};
  }
}

/** The arguments of unsent text that is stored `apart`. */
export function loadArguments(key: string): Promise<string | undefined> {
  writeWaiting();
  return attempt(() => get<string>(key));
}

/** Null removes what is stored. `onFailure` is called, at once or later, where the browser has no room or allows no storage. */
export function saveUnsent(key: string, unsent: Stored | null, lifetime: Lifetime, onFailure: () => void): void {
  const text = unsent?.arguments ?? "";
  const apart = lifetime === "browser" && text.length > LONGEST_INLINE;
  cancel(key);
  try {
    if (!apart && !unsent?.apart && read(localStorage, key)?.apart) void attempt(() => del(key));
    // Older text must not outlive newer text that does not fit.
    sessionStorage.removeItem(key);
    localStorage.removeItem(key);
    if (!unsent) return;
    const stored = { ...unsent, ...(apart && { arguments: null, apart }), at: Date.now() };
    (lifetime === "tab" ? sessionStorage : localStorage).setItem(key, JSON.stringify(stored));
  } catch {
    if (unsent) onFailure();
    return;
  }
  if (!apart) return;
  async function write() {
    cancel(key);
    if (await attempt(() => set(key, text).then(() => true))) return;
    void attempt(() => del(key));
    onFailure();
  }
  waiting.set(key, { write, timer: window.setTimeout(write, PAUSE_MS) });
  document.addEventListener("visibilitychange", writeWaiting);
}

async function removeUnsent(keep: (key: string, storage: Storage) => boolean): Promise<void> {
  await attempt(async () => {
    for (const storage of [localStorage, sessionStorage]) {
      for (const key of Object.keys(storage)) {
        if (!key.startsWith(PREFIX) || keep(key, storage)) continue;
        cancel(key);
        storage.removeItem(key);
      }
    }
    const orphans = (await keys<string>()).filter((key) => key.startsWith(PREFIX) && !read(localStorage, key)?.apart);
    await Promise.all(orphans.map((key) => del(key)));
  });
}

/** For signing out: what was typed may be a secret, and the next person may use the same browser. */
export const forgetUnsent = (): Promise<void> => removeUnsent(() => false);

/** Removes unsent text that is old, and that of anyone else who left without signing out. */
export const tidyUnsent = (userId: string): Promise<void> =>
  removeUnsent(
    (key, storage) =>
      key.startsWith(unsentKey(userId, "")) && (storage === sessionStorage || isFresh(read(storage, key))),
  );
