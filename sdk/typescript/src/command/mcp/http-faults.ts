import { InsufficientScopeError, SdkHttpError } from "@modelcontextprotocol/client";
import { messageOf } from "../../errors.js";
import { isRecord, stringifyExact } from "../../json.js";
import { type Message, parseLine } from "./lines.js";
import type { Fault } from "./link.js";

const CHECK_HEADERS = "Check its credential in HOLDSHORT_MCP_HEADERS or --header.";
const CHECK_URL = "Check that --url is its Streamable HTTP endpoint, which often ends in /mcp.";
/** These come before a request is written: no address, no connection, or no trusted certificate. */
const NOT_CONNECTED =
  /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_WRONG_VERSION_NUMBER|UNABLE_TO_VERIFY_LEAF_SIGNATURE)$|CERT/;

export class NotMcp extends Error {}
export class StreamEnded extends Error {}
export class SessionEnded extends Error {}

/** The body of an HTTP error, if it is a JSON object. */
function bodyOf(error: unknown): Message {
  const body = error instanceof SdkHttpError ? parseLine(String(error.data.text)) : undefined;
  return isRecord(body) ? body : {};
}

/** The server's own answer to the request with this id, which it may send with an HTTP error. */
export function ownReplyIn(error: unknown, id: string): string | undefined {
  const body = bodyOf(error);
  const isReply = isRecord(body.error) && stringifyExact(body.id) === id;
  return isReply && faultOf(error).kind === "not_delivered" && !isRefusedCredential(error)
    ? stringifyExact(body)
    : undefined;
}

/** The specification asks for 404, and many servers answer 400. */
export const isSessionGone = (error: unknown): boolean =>
  error instanceof SdkHttpError &&
  (error.status === 404 || (error.status === 400 && /session/i.test(String(error.data.text))));

const isRefusedCredential = (error: unknown): boolean =>
  error instanceof InsufficientScopeError || (error instanceof SdkHttpError && [401, 403].includes(error.status));

/** Says what went wrong, to follow the server's name, and whether the server may have acted on the request. */
export function faultOf(error: unknown): Fault {
  const notDelivered = (message: string): Fault => ({ kind: "not_delivered", message });
  if (error instanceof StreamEnded) return { kind: "no_reply", message: "broke off before it replied." };
  if (error instanceof SessionEnded) return notDelivered("had ended its session. A new one has been started.");
  if (isRefusedCredential(error)) {
    const status = error instanceof SdkHttpError ? error.status : 403;
    return notDelivered(`refused access (HTTP ${status}). ${CHECK_HEADERS}`);
  }
  if (error instanceof SdkHttpError) {
    const { status } = error;
    const reason = bodyOf(error).error;
    const answered = `answered HTTP ${status}${isRecord(reason) ? ` (${reason.message})` : ""}.`;
    // A gateway gives these while the server behind it is still at work.
    if (status >= 500 || status === 408 || status === 499) return { kind: "no_reply", message: answered };
    // A 303 can follow a request that was carried out.
    if (status < 400) return { kind: "no_reply", message: `${answered} Give --url the address that it redirects to.` };
    return notDelivered(status === 404 || status === 405 ? `${answered} ${CHECK_URL}` : answered);
  }
  if (error instanceof NotMcp)
    return { kind: "no_reply", message: `did not answer as an MCP server does. ${CHECK_URL}` };
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const { code, syscall } = cause as NodeJS.ErrnoException;
  if (syscall === "connect" || NOT_CONNECTED.test(code ?? "")) return notDelivered(`could not be reached (${code}).`);
  return { kind: "no_reply", message: `gave no reply (${messageOf(cause).trim() || code}).` };
}
