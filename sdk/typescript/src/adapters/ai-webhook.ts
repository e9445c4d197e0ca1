import { randomUUID } from "node:crypto";
import type { ModelMessage, ToolSet } from "ai";
import { WebhookVerificationError } from "standardwebhooks";
import { defaultClient, type Holdshort } from "../client.js";
import { messageOf } from "../errors.js";
import type { Review } from "../types.js";
import { verifyWebhook, type WebhookEvent } from "../webhook.js";
import * as saved from "./ai-chat.js";
import { isNoted } from "./ai-output.js";
import { resumerOf } from "./ai-tool.js";
import { textOf } from "./step.js";

export interface Chats {
  /** The chat's tools, from `withReview` with `suspend` set and the chat's id as the `runId`. */
  tools(chatId: string): ToolSet | PromiseLike<ToolSet>;
  /** All of the chat's messages, exactly as they were added, and in that order. */
  load(chatId: string): ModelMessage[] | PromiseLike<ModelMessage[]>;
  /** Adds messages to the end of the chat in one write, and keeps what others have added. */
  append(chatId: string, messages: ModelMessage[]): unknown;
  /** Runs the model on these messages, and returns its new ones without saving them. */
  reply(chatId: string, messages: ModelMessage[]): ModelMessage[] | PromiseLike<ModelMessage[]>;
  /** The longest that the handler can run. After that, a retry takes it for dead. Five minutes if left out. */
  maxDurationMs?: number;
  /** `HOLDSHORT_WEBHOOK_SECRET` if left out. */
  secret?: string;
  /** The client that the environment describes, if left out. */
  holdshort?: Holdshort;
}

const clientOf = (chats: Chats) => chats.holdshort ?? defaultClient();

/** Runs the call if it was approved. Gives nothing while it still has to wait. */
async function settle(chats: Chats, chatId: string, { reviewId, call }: saved.NotedCall, chat: ModelMessage[]) {
  const { toolCallId, toolName, input } = call;
  const tool = (await chats.tools(chatId))[toolName];
  const resume = tool && resumerOf(tool);
  if (!resume) return undefined;
  let output: unknown;
  try {
    output = await resume(reviewId, { toolCallId, messages: saved.withoutMarks(chat) });
  } catch (error) {
    // The error came before the claim, so the approval is still good for the next try.
    if ((await clientOf(chats).review(reviewId)).status === "decided") throw error;
    return { type: "error-text", value: messageOf(error) } as const;
  }
  if (isNoted(output) && output.holdshort.reason === "pending") return undefined;
  try {
    if (tool.toModelOutput) return await tool.toModelOutput({ toolCallId, input, output } as never);
    if (typeof output !== "string") return { type: "json", value: JSON.parse(JSON.stringify(output ?? null)) } as const;
  } catch {
    // The tool has run, so the model must hear of it in some form.
  }
  return { type: "text", value: textOf(output) } as const;
}

/** Each step is saved before the next, so a retry goes on from where a failure left off. */
async function catchUp(chats: Chats, chatId: string): Promise<void> {
  for (;;) {
    const chat = await chats.load(chatId);
    for (const waiting of saved.waitingCalls(chat)) {
      const output = await settle(chats, chatId, waiting, chat);
      if (output) await chats.append(chatId, saved.endingOf(waiting, output));
    }
    const { callIds, messages } = saved.unreplied(await chats.load(chatId));
    if (callIds.length === 0) return;
    const reply = await chats.reply(chatId, messages);
    await chats.append(chatId, [...reply, saved.toMessage({ type: "replied", callIds })]);
  }
}

/** Does the work unless another handler is at work on the chat. The chat itself is the lock: the first to write wins. */
async function ifFree(chats: Chats, chatId: string, chat: ModelMessage[], work: () => Promise<void>): Promise<void> {
  const [holder, from] = [randomUUID(), Date.now()];
  if ((saved.lockOf(chat)?.until ?? 0) > from) return;
  const until = from + (chats.maxDurationMs ?? 300_000);
  await chats.append(chatId, [saved.toMessage({ type: "lock", holder, from, until })]);
  try {
    const locked = await chats.load(chatId);
    if (!saved.hasLockBy(locked, holder))
      throw new Error("load() must return every message that append() was given, with its providerOptions.");
    if (saved.lockOf(locked)?.holder === holder) await work();
  } finally {
    await chats.append(chatId, [saved.toMessage({ type: "unlock", holder })]);
  }
}

/** Says why Holdshort must send the event again, if it must. */
async function continueAfter(chats: Chats, { id, status, session_id: chatId, payload }: Review) {
  if (status === "pending" || !chatId || payload?.suspended !== true) return undefined;
  const isDone = (chat: ModelMessage[]) => saved.repliedIds(chat).has(saved.endingIdOf(id));
  const chat = await chats.load(chatId);
  const noted = saved.notedCalls(chat).find(({ reviewId }) => reviewId === id);
  // A call that was decided at once, as by a rule, ran in its own request.
  if (!noted) return ["resumed", "finished"].includes(status) ? undefined : "The chat does not have this call yet.";
  if (!noted.isSuspended || isDone(chat)) return undefined;

  const tool = (await chats.tools(chatId))[noted.call.toolName];
  if (!tool || !resumerOf(tool)) return `tools() has no ${noted.call.toolName} from withReview().`;
  await ifFree(chats, chatId, chat, () => catchUp(chats, chatId));
  // A stale approval is pending again, and its next decision sends another event.
  if (isDone(await chats.load(chatId)) || (await clientOf(chats).review(id)).status === "pending") return undefined;
  return "Another request is continuing this chat, or Holdshort could not be reached.";
}

/** A route for the agent's webhook. It continues a chat when one of its suspended calls has been decided or has ended. */
export function webhookHandler(chats: Chats): (request: Request) => Promise<Response> {
  return async (request) => {
    let event: WebhookEvent;
    try {
      event = verifyWebhook(await request.text(), request.headers, chats.secret);
    } catch (error) {
      if (error instanceof WebhookVerificationError) return new Response(error.message, { status: 401 });
      throw error;
    }
    // The test button's event is about no review.
    const { review } = event.data as Partial<WebhookEvent["data"]>;
    if (!review || review.status === "pending") return new Response();
    const notYet = await continueAfter(chats, await clientOf(chats).review(review.id));
    return new Response(notYet, { status: notYet ? 503 : 200 });
  };
}
