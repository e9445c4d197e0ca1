import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, NoObjectGeneratedError, Output } from "ai";
import { Agent, fetch as fetchWith } from "undici";
import { z } from "zod";
import type { ModelSettings } from "@/lib/base/settings";
import type { ModelTask } from "./task";

// The SDK would print its warnings between the lines of the JSON log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface Reply {
  text: string;
  cutOff: boolean;
  /** The provider declined to answer. */
  refused?: boolean;
  /** Unset if the server does not count. */
  inputTokens?: number;
  outputTokens?: number;
}

/** The parts of a request that some servers do not take. */
interface Extras {
  schema: boolean;
  effort: boolean;
}

/** By itself, `fetch` gives up on a reply after 300 seconds, and that looks like a lost connection. The caller's time limit is the only one. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
const patientFetch = ((url: string, init: object) =>
  fetchWith(url, { ...init, dispatcher })) as unknown as typeof fetch;

export const outputLimit = ({ reasoningTokens }: ModelSettings, task: ModelTask<unknown>): number =>
  task.maxOutputTokens + reasoningTokens;

type ProviderCall = Pick<Parameters<typeof generateText>[0], "model" | "temperature" | "providerOptions">;

function providerCall({ provider, id, url, key, effort }: ModelSettings, extras: Extras): ProviderCall {
  // With both given, the SDK reads neither from the environment.
  const server = { baseURL: url, apiKey: key ?? "", fetch: patientFetch };
  if (provider === "anthropic") return { model: createAnthropic(server)(id) };
  const reasoning = effort && extras.effort ? { reasoningEffort: effort } : undefined;
  if (provider === "openai") {
    return { model: createOpenAI(server)(id), providerOptions: { openai: { store: false, ...reasoning } } };
  }
  const compatible = createOpenAICompatible({ ...server, name: provider, supportsStructuredOutputs: extras.schema });
  return { model: compatible(id), temperature: 0, providerOptions: { [provider]: { ...reasoning } } };
}

/** The extra that an error complains of. Some servers offer only plain JSON mode, and some models cannot reason. */
function refusedExtra({ provider }: ModelSettings, error: unknown): keyof Extras | undefined {
  if (provider === "anthropic" || !APICallError.isInstance(error) || (error.statusCode ?? 0) < 400) return undefined;
  if (/reasoning[_. ]?effort|support thinking|think value/i.test(error.responseBody ?? "")) return "effort";
  return provider === "compatible" && /response_format|json_schema/.test(error.responseBody ?? "")
    ? "schema"
    : undefined;
}

/** The SDK reads no refusal from a compatible server. */
const withRefusal = z.object({ choices: z.tuple([z.object({ message: z.object({ refusal: z.string().min(1) }) })]) });

/** One request, with no retry. It returns whatever the model wrote, fit or not, and throws if there is no reply. */
export async function requestReply(
  settings: ModelSettings,
  task: ModelTask<unknown>,
  prompt: string,
  abortSignal: AbortSignal,
  extras: Extras = { schema: true, effort: true },
): Promise<Reply> {
  try {
    const { text, finishReason, usage, response } = await generateText({
      ...providerCall(settings, extras),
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
    const refusal = withRefusal.safeParse(response && "body" in response && response.body).data?.choices[0].message
      .refusal;
    const refused = finishReason === "content-filter" || refusal !== undefined;
    return { text: refusal ?? text ?? "", cutOff: finishReason === "length", refused, inputTokens, outputTokens };
  } catch (error) {
    const extra = refusedExtra(settings, error);
    if (!extra || !extras[extra]) throw error;
    // The reply is validated either way.
    return requestReply(settings, task, prompt, abortSignal, { ...extras, [extra]: false });
  }
}
