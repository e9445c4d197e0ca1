import { Turn } from "@/components/kinds/conversation";
import { List } from "@/components/kinds/lists";
import { Prose } from "@/components/kinds/parts";
import { PastCall } from "@/components/kinds/tool-history";
import { Dialog } from "@/components/ui/dialog";
import { AgentLine } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { MarkedText } from "@/components/values/marked-text";
import { callsIn } from "@/lib/evidence/calls";
import type { Message } from "@/lib/payloads/types";
import type { Concern, ReviewBody } from "@/lib/reviews/types";

type Source = Concern["source"];

const isWholeTalk = (source: Source) => source.in === "messages" && source.index === undefined;

/** The conversation without its calls and results. */
function Talk({ messages }: { messages: Message[] }) {
  const spoken = messages.flatMap((message) => {
    const parts = message.parts.filter(({ type }) => type === "text");
    return parts.length && message.speaker !== "system" ? { ...message, parts } : [];
  });
  return (
    <List items={spoken} look="rows" noun="earlier message" latest first={40}>
      {(message) => <Turn message={message} />}
    </List>
  );
}

function titleOf(source: Source, { content }: ReviewBody): string {
  if (isWholeTalk(source)) return "What the user and the agent said";
  const { in: place, index = 0, name } = source;
  return {
    guidance: `The guidance of the rule “${name}”`,
    call: "The call",
    messages: `Message ${index + 1} of ${content.messages.length}`,
    calls: `Earlier call ${index + 1} of ${callsIn(content).length}`,
    payload: `The payload's field ${name}`,
  }[place];
}

function Whole({ source: { in: place, index = 0, name }, body }: { source: Source; body: ReviewBody }) {
  const [message, call] = [body.content.messages[index], callsIn(body.content)[index]];
  if (place === "messages") return message && <Turn message={message} whole />;
  if (place === "calls") return call && <PastCall call={call} />;
  if (place === "call") return body.tool_call && <JsonValue json={body.tool_call.arguments} />;
  return place === "guidance" && <Prose text={body.guidance.find(({ rule }) => rule === name)?.text ?? null} />;
}

interface SourceDialogProps {
  cited: { source: Source; excerpt?: Concern["excerpt"] };
  body: ReviewBody;
  onClose: () => void;
}

export function SourceDialog({ cited: { source, excerpt }, body, onClose }: SourceDialogProps) {
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={<AgentLine text={titleOf(source, body)} />}
      description={
        source.in === "guidance" ? "An admin wrote this." : "As the agent sent it. Holdshort has not checked it."
      }
      className="max-w-2xl"
    >
      {excerpt && (
        <blockquote dir="auto" className="rounded-lg border bg-canvas px-3 py-2 wrap-anywhere">
          <MarkedText text={excerpt[0]} exact={false} />
          <mark className="rounded-xs bg-warning-soft font-semibold text-ink outline outline-warning/50">
            <MarkedText text={excerpt[1]} exact={false} />
          </mark>
          <MarkedText text={excerpt[2]} exact={false} />
        </blockquote>
      )}
      {isWholeTalk(source) ? <Talk messages={body.content.messages} /> : <Whole source={source} body={body} />}
    </Dialog>
  );
}
