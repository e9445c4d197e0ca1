import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, NoObjectGeneratedError, Output } from "ai";
import type { ModelSettings } from "@/lib/base/settings";
import type { ModelTask } from "./task";

// The SDK would print its warnings between the lines of the JSON log.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Hosted models count their reasoning as output, and would otherwise run out before the reply begins. */
const REASONING_TOKENS = 4000;

export interface Reply {
  text: string;
  cutOff: boolean;
  /** Unset if the server does not count. */
  inputTokens?: number;
  outputTokens?: number;
}

export const outputLimit = ({ provider }: ModelSettings, task: ModelTask<unknown>): number =>
  task.maxOutputTokens + (provider === "compatible" ? 0 : REASONING_TOKENS);

function providerCall({ provider, id, url, key }: ModelSettings, sendSchema: boolean) {
  // With both given, the SDK reads neither from the environment.
  const server = { baseURL: url, apiKey: key ?? "" };
  if (provider === "anthropic") return { model: createAnthropic(server)(id) };
  if (provider === "openai") return { model: createOpenAI(server)(id), providerOptions: { openai: { store: false } } };
  const compatible = createOpenAICompatible({ ...server, name: provider, supportsStructuredOutputs: sendSchema });
  return { model: compatible(id), temperature: 0 };
}

const refusesSchemas = (error: unknown): boolean =>
  APICallError.isInstance(error) &&
  (error.statusCode ?? 0) >= 400 &&
  /response_format|json_schema/.test(error.responseBody ?? "");

/** One request, with no retry. It returns whatever the model wrote, fit or not, and throws if there is no reply. */
export async function requestReply(
  settings: ModelSettings,
  task: ModelTask<unknown>,
  prompt: string,
  abortSignal: AbortSignal,
): Promise<Reply> {
  const generate = async (sendSchema: boolean): Promise<Reply> => {
    const { text, finishReason, usage } = await generateText({
      ...providerCall(settings, sendSchema),
      system: task.system,
      prompt,
      output: Output.object({ schema: task.schema }),
      maxOutputTokens: outputLimit(settings, task),
      maxRetries: 0,
      abortSignal,
    }).catch((error) => {
      if (NoObjectGeneratedError.isInstance(error)) return error;
      throw error;
    });
    const { inputTokens, outputTokens } = usage ?? {};
    return { text: text ?? "", cutOff: finishReason === "length", inputTokens, outputTokens };
  };
  return generate(true).catch((error) => {
    // Some servers offer only plain JSON mode. The reply is validated either way.
    if (settings.provider === "compatible" && refusesSchemas(error)) return generate(false);
    throw error;
  });
}
