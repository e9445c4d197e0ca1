import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { plural } from "@/lib/base/text";
import type { Message, MessagePart } from "@/lib/payloads/types";
import { List } from "./lists";
import { Box, Fold, Prose, Topic, Value } from "./parts";

const SPEAKERS = new Map([
  ["user", "User"],
  ["human", "User"],
  ["assistant", "Agent"],
  ["ai", "Agent"],
  ["system", "System"],
  ["developer", "System"],
  ["tool", "Tool"],
]);
/** A longer result, or a longer system prompt, starts folded. */
const SHORT = 160;

function Part({ part, speaker }: { part: MessagePart; speaker: string }) {
  if (part.type === "text") {
    if (speaker !== "System" || part.text.length <= SHORT) return <Prose text={part.text} />;
    return (
      <Fold label="The instructions">
        <Prose text={part.text} />
      </Fold>
    );
  }
  if (part.type === "call") {
    return (
      <Box className="space-y-1.5">
        <p className="text-muted">
          Calls <AgentLine mono text={part.tool} className="text-xs font-medium text-ink" />
        </p>
        <JsonValue json={part.arguments} />
      </Box>
    );
  }
  if (part.value.length <= SHORT) return <Value json={part.value} />;
  return (
    <Fold label={part.type === "result" ? "The result" : "Attached data"}>
      <Value json={part.value} />
    </Fold>
  );
}

function Turn({ message: { role, name, parts } }: { message: Message }) {
  // Anthropic's format carries a tool's result in a message from the user.
  const fromTool = parts.some(({ type }) => type === "result") && parts.every(({ type }) => type !== "text");
  const speaker = fromTool ? "Tool" : (SPEAKERS.get(role ?? "assistant") ?? role ?? "");
  return (
    <div className="grid gap-x-3 gap-y-0.5 sm:grid-cols-[4rem_minmax(0,1fr)]">
      <AgentLine text={speaker} className={cn("text-xs/5 font-medium", speaker !== "User" && "text-muted")} />
      <div className="min-w-0 space-y-1">
        {name && <AgentLine mono text={name} className="block text-xs/5 text-muted" />}
        <List items={parts} noun="part">
          {(part) => <Part part={part} speaker={speaker} />}
        </List>
      </div>
    </div>
  );
}

export function Conversation({ messages }: { messages: Message[] }) {
  return (
    <Topic title="Conversation" of={[messages]} aside={plural(messages.length, "message")}>
      <List items={messages} look="rows" noun="earlier message" latest>
        {(message) => <Turn message={message} />}
      </List>
    </Topic>
  );
}
