import type { QueuePage } from "@/lib/reviews/types";
import type { Install } from "@/test/server";
import { signIn } from "@/test/sign-in";
import type { Work } from "../measure";

type Get = (path: string) => Promise<string>;

const DAY_MS = 86_400_000;

/** Its reads throw on anything but 200, so that no refusal is ever timed. */
async function readerFor(url: string, user: { email: string; password: string }): Promise<Get> {
  const browse = await signIn(url, user);
  return async (path) => {
    const response = await browse(path);
    if (response.status !== 200) throw new Error(`GET ${path} answered ${response.status}.`);
    return response.text();
  };
}

/** Each page's address, and then the reads that the browser makes for it. */
async function pagesOf(get: Get): Promise<Record<string, string[]>> {
  async function first(query: string) {
    const [item] = (JSON.parse(await get(`/api/ui/queue?${query}`)) as QueuePage).items;
    if (!item) throw new Error(`The history has no review for ${query}.`);
    return item;
  }
  const { id } = await first("tool=refund_invoice");
  const oldest = await first("view=all&sort=oldest&tool=refund_invoice");
  const rare = String(oldest.session_id);
  if ((await first(`view=all&q=${rare}`)).id !== oldest.id) throw new Error(`The search missed ${rare}.`);

  const search = (word: string) => [`/?view=all&q=${word}`, `/api/ui/queue?view=all&q=${word}`];
  const insights = (period: string) => [`/insights?period=${period}`, `/api/ui/insights?period=${period}`];
  const dayAfter = new Date(Date.parse(oldest.created_at) + DAY_MS).toISOString();
  return {
    Queue: ["/"],
    Review: [`/reviews/${id}`, ...["state", "body", "surroundings"].map((part) => `/api/ui/reviews/${id}/${part}`)],
    "Search, a common word": search("refund"),
    "Search, a rare old word": search(rare),
    "Search, a word that matches nothing": search("quince"),
    Audit: ["/audit"],
    "Audit, by person and action": ["/audit?actor=manager@example.com&action=review.rejected"],
    "Audit, any decision": ["/audit?action=decision"],
    "Audit, a common word": ["/audit?q=refund"],
    "Audit, a rare old word": [`/audit?q=${rare}`],
    "Audit, who approved a rare old word": [`/audit?q=${rare}&action=review.approved`],
    "Audit, a word that matches nothing": ["/audit?q=quince"],
    "Audit, the first day": [`/audit?to=${dayAfter}`],
    "Insights, 30 days": insights("30d"),
    "Insights, 90 days": insights("90d"),
  };
}

/** For each page, what opens it with its reads, one after another, as a manager. Grow a history first. */
export async function openersOf(install: Install, url: string): Promise<Map<string, Work>> {
  const get = await readerFor(url, await install.addUser("manager"));
  const open = (paths: string[]) => async () => {
    for (const path of paths) await get(path);
  };
  return new Map(Object.entries(await pagesOf(get)).map(([name, paths]) => [name, open(paths)]));
}
