// Reads recorded runs by their own plain rule, and not with lib/evidence, so that the measure is independent of it.
import { readFileSync } from "node:fs";

type Fields = Record<string, unknown>;

interface RecordedMessage {
  role: string;
  content?: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface RecordedCall {
  session: string;
  tool: string;
  arguments: Fields;
  /** All that came before it. */
  messages: RecordedMessage[];
  /** The user's first and latest words. */
  request: string[];
  /** The plain fields of the record that it touches, if the run looked that up. */
  fields: [name: string, value: string][] | null;
}

function objectIn(text: string | null | undefined): Fields | null {
  try {
    return text?.startsWith("{") ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

/** The record is the latest object that a tool returned when it was given the call's first id and no other id first. */
function recordOf(args: Fields, before: RecordedMessage[], writes: RegExp): RecordedCall["fields"] {
  const firstId = (fields: Fields) =>
    Object.entries(fields)
      .find(([name]) => /(^|_)id$/.test(name))
      ?.join();
  let record: Fields | null = null;
  let asked: { name: string; arguments: string } | undefined;
  for (const { role, content, tool_calls } of before) {
    asked = tool_calls?.[0]?.function ?? asked;
    const result = role === "tool" && objectIn(content);
    if (!result || !asked || firstId(JSON.parse(asked.arguments)) !== firstId(args)) continue;
    if (!writes.test(asked.name) || firstId(result) === firstId(args)) record = result;
  }
  const plain = Object.entries(record ?? {}).filter(([, value]) => typeof value !== "object");
  return record && plain.map(([name, value]) => [name, String(value)]);
}

/** Each line of the file is one run: an object with `messages` in OpenAI's format. */
export function recordedCalls(file: string, writes: RegExp): RecordedCall[] {
  const runs = readFileSync(file, "utf8").trim().split("\n");
  return runs.flatMap((line, run) => {
    const { messages }: { messages: RecordedMessage[] } = JSON.parse(line);
    return messages.flatMap(({ tool_calls }, index) =>
      (tool_calls ?? []).flatMap(({ function: call }) => {
        if (!writes.test(call.name)) return [];
        const [args, before] = [JSON.parse(call.arguments), messages.slice(0, index)];
        const said = before.flatMap(({ role, content }) => (role === "user" && content) || []);
        return {
          session: `run-${run + 1}`,
          tool: call.name,
          arguments: args,
          messages: messages.slice(0, index + 1),
          request: [said[0] ?? "", said.at(-1) ?? ""],
          fields: recordOf(args, before, writes),
        };
      }),
    );
  });
}
