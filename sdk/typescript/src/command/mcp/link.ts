import { createHmac } from "node:crypto";
import { isRecord, stringifyExact } from "../../json.js";
import type { Message } from "./lines.js";

/** The way to an MCP server. Messages travel as text, so that no number is rounded on the way. */
export interface Link {
  /** Tells this server from another, and holds no secret. Calls share a review only if it is the same. */
  scope: unknown[];
  /** What the operator is told the server is. */
  label: string | undefined;
  /** Whether the server's list of tools holds until it announces a change. */
  announcesChanges: boolean;
  /** A tool call comes with its tool's schema. */
  send(line: string, inputSchema?: object): void;
  /** The text, less any credential for the server. */
  hide(text: string): string;
  stop(signal?: NodeJS.Signals): void;
  /** The proxy's exit code. */
  ended: Promise<number>;
}

export type OpenLink = (receive: (text: string) => void) => Link;

/** Keyed, so that a password in the value cannot be guessed from it. */
export const keyedDigest = (value: unknown): string =>
  createHmac("sha256", process.env.HOLDSHORT_API_KEY ?? "")
    .update(JSON.stringify(value))
    .digest("hex");

/** Why a link has no reply from the server. Only `not_delivered` is a guarantee that the server did nothing. */
export interface Fault {
  kind: "not_delivered" | "no_reply";
  message: string;
}

/** Outside the range that JSON-RPC reserves. */
const FAULT_CODE = 502;

/** What a link answers in the server's place, so that nobody is left waiting. */
export const faultReply = (id: unknown, { kind, message }: Fault): string =>
  stringifyExact({ jsonrpc: "2.0", id, error: { code: FAULT_CODE, message, data: { holdshort_fault: kind } } });

export function faultIn({ error }: Message): Fault | undefined {
  if (!isRecord(error) || !isRecord(error.data)) return undefined;
  const kind = error.data.holdshort_fault;
  return kind === "not_delivered" || kind === "no_reply" ? { kind, message: String(error.message) } : undefined;
}
