import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, unlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Input } from "./host.js";

const KEPT_PROMPTS = 10;
const MAX_PROMPT_LENGTH = 10_000;
const KEPT_FOR_MS = 7 * 24 * 3600_000;

/** What the hook that allowed a call leaves for the one that reports on it. */
export interface Receipt {
  reviewId: string;
  attemptId: string;
  /** The host's id for the call, or else a digest of what was approved. */
  callId: string;
  /** Enough of the hook's input to look the call up in the host's transcript. */
  call: Input;
  /** For the model. Only a call that a person looked at has one. */
  message?: string;
}

const sessionsFolder = () => join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "holdshort/sessions");

/** The files in which one run of the hook leaves something for a later one. Each is written once, since hooks run side by side. */
export class Session {
  readonly #folder: string;

  constructor({ session_id }: Input) {
    this.#folder = join(sessionsFolder(), createHash("sha256").update(String(session_id)).digest("hex"));
  }

  async #add(kind: string, value: unknown): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.#folder, `${kind}-${Date.now()}-${randomUUID()}`), JSON.stringify(value), {
      mode: 0o600,
    });
  }

  /** Oldest first. */
  async #list<Value>(kind: string): Promise<{ path: string; value: Value }[]> {
    const names = (await readdir(this.#folder).catch(() => [])).filter((name) => name.startsWith(kind));
    const read = async (path: string) => ({ path, value: JSON.parse(await readFile(path, "utf8")) as Value });
    const files = await Promise.all(names.sort().map((name) => read(join(this.#folder, name)).catch(() => null)));
    return files.filter((file) => file !== null);
  }

  async addPrompt(prompt: string): Promise<void> {
    const cut = prompt.length > MAX_PROMPT_LENGTH ? " [cut short]" : "";
    await this.#add("prompt", prompt.slice(0, MAX_PROMPT_LENGTH).replace(/[\ud800-\udbff]$/, "") + cut);
    for (const { path } of (await this.#list("prompt")).slice(0, -KEPT_PROMPTS)) await rm(path, { force: true });
  }

  async prompts(): Promise<string[]> {
    return (await this.#list<string>("prompt")).map(({ value }) => value);
  }

  addReceipt(receipt: Receipt): Promise<void> {
    return this.#add("receipt", receipt);
  }

  /** Newest first. `take` removes one, and is true for only one of the processes that try. */
  async receipts(): Promise<(Receipt & { take(): Promise<boolean> })[]> {
    return (await this.#list<Receipt>("receipt")).reverse().map(({ path, value }) => ({
      ...value,
      take: () =>
        unlink(path).then(
          () => true,
          () => false,
        ),
    }));
  }
}

export async function forgetIdleSessions(): Promise<void> {
  for (const name of await readdir(sessionsFolder())) {
    const folder = join(sessionsFolder(), name);
    const idleMs = Date.now() - ((await stat(folder).catch(() => null))?.mtimeMs ?? Date.now());
    if (idleMs > KEPT_FOR_MS) await rm(folder, { recursive: true, force: true });
  }
}
