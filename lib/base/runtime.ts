import { type DestinationStream, type Logger, pino } from "pino";
import { connect, type Database } from "@/db/client";
import { createSockets, type Sockets } from "@/db/sockets";
import type { Bounds, ModelSettings, SsoSettings } from "./settings";

export interface RuntimeOptions {
  databaseUrl: string;
  /** Whether a pooler stands in front of the database. */
  pooled?: boolean;
  secret: string;
  /** The address in links, with no slash at the end. */
  publicUrl: string;
  /** Requests a second for each credential. */
  rateLimit: number;
  /** Where they differ from the defaults. */
  bounds?: Partial<Bounds>;
  model?: ModelSettings;
  sso?: SsoSettings;
  /** Standard output unless given. */
  logTo?: DestinationStream;
}

export interface Runtime extends Omit<RuntimeOptions, "logTo"> {
  db: Database;
  sockets: Sockets;
  log: Logger;
  state: Map<string, unknown>;
}

// The launcher and Next each load their own copy of lib/, and both must see one pool and one set of waiters.
const holder = globalThis as { holdshortRuntime?: Runtime };

export function openRuntime({ logTo, ...options }: RuntimeOptions): Runtime {
  const log = pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    logTo,
  );
  const sockets = createSockets();
  const db = connect(options.databaseUrl, { ...options, sockets });
  holder.holdshortRuntime = { ...options, db, sockets, log, state: new Map() };
  return holder.holdshortRuntime;
}

export function runtime(): Runtime {
  if (!holder.holdshortRuntime)
    throw new Error("Holdshort is not running. Start it with `npm start` or `npm run dev`.");
  return holder.holdshortRuntime;
}

/** State that exists once in a process, such as a cache. It is dropped with the runtime. */
export function processState<State>(name: string, create: () => State): State {
  const { state } = runtime();
  if (!state.has(name)) state.set(name, create());
  return state.get(name) as State;
}

export async function closeRuntime(): Promise<void> {
  await holder.holdshortRuntime?.db.$client.end({ timeout: 5 });
  holder.holdshortRuntime = undefined;
}
