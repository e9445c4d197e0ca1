import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { withCode } from "./query";

const RETRY_MS = 100;

export interface Listener {
  unlisten(): Promise<void>;
}

/** Listens on a connection of its own, and on a new one if that is lost. What is sent in between is missed. */
export async function listenOn(
  create: () => pg.Client,
  closing: AbortSignal,
  topic: string,
  heard: (payload: string) => void,
): Promise<Listener> {
  let stopped = false;
  let current: pg.Client;

  async function open(): Promise<void> {
    const connection = create().on("notification", ({ payload = "" }) => heard(payload));
    await connection.connect();
    try {
      await connection.query(`listen ${connection.escapeIdentifier(topic)}`);
    } catch (error) {
      connection.end();
      throw error;
    }
    current = connection.once("end", reopen);
    if (stopped) await connection.end();
  }

  async function reopen(): Promise<void> {
    await sleep(RETRY_MS, null, { ref: false });
    if (!stopped) await open().catch(() => void reopen());
  }

  /** It does not wait for the goodbye, which a database that is away would never answer. */
  async function unlisten(): Promise<void> {
    stopped = true;
    closing.removeEventListener("abort", unlisten);
    current.end();
  }

  await open().catch((error) => Promise.reject(withCode(error)));
  closing.addEventListener("abort", unlisten);
  return { unlisten };
}
