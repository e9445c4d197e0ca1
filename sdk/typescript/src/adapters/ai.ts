import type { Tool, ToolSet } from "ai";
import type { Noted } from "./ai-output.js";
import { type Options, reviewed } from "./ai-tool.js";

export { isNoted, type Noted } from "./ai-output.js";
export type { Execution, Options } from "./ai-tool.js";
export { type Chats, webhookHandler } from "./ai-webhook.js";

export type Reviewed<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends Tool<infer Input, infer Output>
    ? Tool<Input, Output | Noted<Output>>
    : Tools[Name];
};

/** The same tools, each of which runs only after a decision. */
export function withReview<Tools extends ToolSet>(tools: Tools, options: Options): Reviewed<Tools> {
  const entries = Object.entries(tools).map(([name, tool]) => [name, reviewed(name, tool as Tool, options)]);
  return Object.fromEntries(entries);
}
