import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Holdshort } from "../../client.js";
import { messageOf } from "../../errors.js";
import { isRecord, parseExact, stringifyExact } from "../../json.js";
import { REPEAT_IT } from "../call-key.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gate } from "./gate.js";
import { gemini } from "./gemini.js";
import { type Input, isOwnTool } from "./host.js";
import { report, reportTheRest } from "./report.js";
import { forgetIdleSessions, Session } from "./session.js";

const HOSTS = { "claude-hook": claude, "codex-hook": codex, "gemini-hook": gemini };

async function readInput(): Promise<Input> {
  const input = parseExact((await readAll(process.stdin)).replace(/^\ufeff/, ""));
  if (!isRecord(input)) throw new Error("The hook's input is not a JSON object.");
  return input;
}

/** Hosts also submit a subagent's task, and news of a background task, as prompts. The developer wrote neither. */
async function keepPrompt(input: Input): Promise<void> {
  const { prompt, agent_id } = input;
  if (typeof prompt !== "string" || agent_id || prompt.startsWith("<task-notification>")) return;
  await new Session(input).addPrompt(prompt);
  await forgetIdleSessions();
}

/** Prints the answer and gives the exit code. A host runs the tool if its hook dies, so every way out is an explicit answer. */
export async function runHook(command: keyof typeof HOSTS, limitMs: number, gatesReads: boolean): Promise<number> {
  const host = HOSTS[command];
  const margin = Math.min(limitMs / 5, 3000);
  const connect = () => new Holdshort({ retryMs: Math.min(limitMs / 4, 10_000) });
  const stopped = new AbortController();
  let mayDeny = true;
  let isAnswered = false;

  function answer(reply: object | null): void {
    if (reply && !isAnswered) process.stdout.write(`${stringifyExact(reply)}\n`);
    isAnswered = true;
  }

  function refuse(reason: string): number {
    if (mayDeny) answer(host.deny(reason));
    else console.error(`holdshort-agent: ${reason}`);
    return 0;
  }

  async function handle(): Promise<number> {
    const input = await readInput();
    const name = input.hook_event_name;
    const event = name === undefined ? "before" : new Map<unknown, string>(Object.entries(host.events)).get(name);
    mayDeny = event === "before";
    if (event === "before") {
      // Codex executes nothing after a call that it marks review_only.
      if (input.review_only === true || (!gatesReads && isOwnTool(input, host.changeNothing))) answer(null);
      else answer(await gate(connect(), host, input, { until: limitMs - 2 * margin, signal: stopped.signal }));
    } else if (event === "after") await report(connect, host, input, answer);
    else if (event === "stop") await reportTheRest(connect, host, input);
    else if (event === "prompt") await keepPrompt(input);
    else if ("tool_input" in input) {
      // Another host would not understand this one's denial, but all of them understand this code.
      refuse(`${command} is for ${host.name}, and does not handle ${name}.`);
      return 2;
    }
    return 0;
  }

  // The denial goes out at once, and the abort then withdraws the review.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"])
    process.on(signal, () => {
      refuse("Holdshort's hook was stopped before a decision, so the call did not run.");
      stopped.abort();
      process.stdin.destroy();
    });

  return Promise.race([
    handle().catch((error) => refuse(`Holdshort's hook failed: ${messageOf(error)}`)),
    // performance.now() counts from the start of the process, as the host's limit does.
    sleep(Math.max(0, limitMs - margin - performance.now())).then(() =>
      refuse(`Holdshort did not answer in time. ${REPEAT_IT}`),
    ),
  ]);
}
