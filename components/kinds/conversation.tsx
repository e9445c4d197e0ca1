import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { plural } from "@/lib/base/text";
import type { Message, MessagePart, Speaker } from "@/lib/payloads/types";
import { List } from "./lists";
import { Box, Fold, Prose, Topic, Value } from "./parts";

export const SPEAKERS: Record<Speaker, string> = {
  user: "User",
  agent: "Agent",
  system: "System",
  tool: "Tool",
  unknown: "Unknown",
};
/** A longer result, system prompt or reasoning starts folded. */
const SHORT = 160;

function Part({ part, speaker, whole }: { part: MessagePart; speaker: Speaker; whole: boolean }) {
  if ("text" in part) {
    const text = <Prose text={part.text} />;
    if (part.type === "reasoning")
      return (
        <Fold label="Its reasoning" startsOpen={whole}>
          {text}
        </Fold>
      );
    return speaker !== "system" || whole || part.text.length <= SHORT ? (
      text
    ) : (
      <Fold label="The instructions">{text}</Fold>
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
  const isResult = part.type === "result";
  const value = <Value json={part.value} />;
  // Data is never drawn as prose, which would pass for the speaker's own words.
  const isOpen = isResult
    ? whole || part.value.length <= SHORT
    : part.value.length <= SHORT && /^[[{]/.test(part.value);
  return (
    <>
      {isResult && (part.tool || part.failed) && (
        <p className="flex items-center gap-2 text-xs/5 text-muted">
          {part.tool && <AgentLine mono text={part.tool} />}
          {part.failed && <Badge tone="danger">Failed</Badge>}
        </p>
      )}
      {isOpen ? value : <Fold label={isResult ? "The result" : "Attached data"}>{value}</Fold>}
    </>
  );
}

/** With `whole`, nothing but attachments starts folded. */
export function Turn({ message: { speaker, name, parts }, whole = false }: { message: Message; whole?: boolean }) {
  return (
    <div className="grid gap-x-3 gap-y-0.5 sm:grid-cols-[4rem_minmax(0,1fr)]">
      <span className={cn("text-xs/5 font-medium", speaker !== "user" && "text-muted")}>{SPEAKERS[speaker]}</span>
      <div className="min-w-0 space-y-1">
        {name && <AgentLine mono text={name} className="block text-xs/5 text-muted" />}
        <List items={parts} noun="part">
          {(part) => <Part part={part} speaker={speaker} whole={whole} />}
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
