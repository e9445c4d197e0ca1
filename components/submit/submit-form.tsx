"use client";

import { FileJson, Upload } from "lucide-react";
import { unstable_rethrow, useRouter } from "next/navigation";
import { type DragEvent, useRef, useState, useTransition } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import { AgentLine } from "@/components/values/agent-text";
import { formatCount } from "@/lib/base/text";
import { checkPayloadAction, postPayloadAction } from "@/web/actions/submit";
import { type Verdict, VerdictCallout } from "./verdict";

type Step = "check" | "post";

const EXAMPLE = `{
  "pending_action": {
    "tool": "send_invoice",
    "arguments": { "invoice": 1001 }
  }
}`;
const UNANSWERED = {
  check: "The server did not answer. Try again.",
  post: "The server did not answer. Look in the queue before you post again: the review may be there.",
};

const refused = (message: string): Verdict => ({ type: "refused", message, errors: [] });

export function SubmitForm({ agents, maxBytes }: { agents: string[]; maxBytes: number }) {
  const router = useRouter();
  const picker = useRef<HTMLInputElement>(null);
  const agent = useRef<HTMLSelectElement>(null);
  const text = useRef<HTMLTextAreaElement>(null);
  const [file, setFile] = useState<File | null>(null);
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  const [step, setStep] = useState<Step>("check");
  const [pending, startTransition] = useTransition();
  const limit = `${maxBytes / 1024 / 1024} MiB`;
  const tooLarge = (what: string) =>
    refused(`${what} is larger than ${limit}, which is the most that a payload may be.`);

  async function choose(chosen: File | undefined) {
    if (!chosen) return;
    if (chosen.size > maxBytes) return setVerdict(tooLarge(chosen.name));
    try {
      // A copy, so that the bytes that were checked are those that get posted, whatever happens on disk.
      setFile(new File([await chosen.arrayBuffer()], chosen.name));
      setVerdict(null);
    } catch {
      setVerdict(refused(`${chosen.name} could not be read.`));
    }
  }

  function drop(event: DragEvent) {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    if (!pending) choose(event.dataTransfer.files[0]);
  }

  async function ask(next: Step, form: FormData): Promise<Verdict | null> {
    if (next === "check") {
      const result = await checkPayloadAction(form);
      return result.ok ? { type: "checked", ...result.value } : { type: "refused", ...result };
    }
    const result = await postPayloadAction(form);
    if (!result.ok) return { type: "refused", ...result };
    const { id, number, replayed } = result.value;
    toast(replayed ? `This was already posted, as review #${number}` : `Posted review #${number}`);
    startTransition(() => router.push(`/reviews/${id}`));
    return null;
  }

  function send(next: Step) {
    const payload = file ?? new Blob([text.current?.value ?? ""]);
    if (!agent.current?.value) return setVerdict(refused("Choose the agent that this payload belongs to."));
    if (payload.size === 0)
      return setVerdict(refused(file ? "The file is empty." : "Paste a payload or choose a file."));
    if (payload.size > maxBytes) return setVerdict(tooLarge("This text"));
    const form = new FormData();
    form.set("agent", agent.current.value);
    form.set("payload", payload);
    setStep(next);
    setVerdict(null);
    startTransition(async () => {
      const answer = await ask(next, form).catch((error: unknown) => {
        unstable_rethrow(error);
        return refused(UNANSWERED[next]);
      });
      setVerdict(answer);
    });
  }

  return (
    <form
      aria-label="Post a payload"
      className="flex flex-col gap-4"
      onSubmit={(event) => event.preventDefault()}
      onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={drop}
    >
      <Field label="Agent" hint="This agent gets the decision when it resumes.">
        <Select
          ref={agent}
          disabled={pending}
          defaultValue={agents.length === 1 ? agents[0] : ""}
          onChange={() => setVerdict(null)}
          className="sm:w-72"
        >
          <option value="" disabled>
            Choose an agent
          </option>
          {agents.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>

      {/* Hidden and not removed, so that the text is back when the file is taken away. */}
      <div hidden={file !== null}>
        <Field label="Payload" hint={`JSON of any of the five kinds, up to ${limit}. Paste it, or drop a file here.`}>
          <Textarea
            ref={text}
            rows={14}
            placeholder={EXAMPLE}
            spellCheck={false}
            autoCapitalize="none"
            readOnly={pending}
            onChange={() => setVerdict(null)}
            className="font-mono text-xs/5"
          />
        </Field>
      </div>
      {file && (
        <div className="flex items-center gap-3 rounded-lg border bg-canvas p-3">
          <FileJson aria-hidden className="size-5 shrink-0 text-muted" />
          <div className="min-w-0 flex-1">
            <AgentLine text={file.name} className="font-medium" />
            <p className="text-xs text-muted">{formatCount(file.size)} bytes, sent exactly as they are</p>
          </div>
          <Button
            variant="ghost"
            aria-label="Remove the file"
            disabled={pending}
            onClick={() => {
              setFile(null);
              setVerdict(null);
            }}
          >
            Remove
          </Button>
        </div>
      )}
      <input
        ref={picker}
        type="file"
        hidden
        onChange={async ({ currentTarget }) => {
          await choose(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />

      <div className="flex flex-wrap gap-2">
        <Button disabled={pending} onClick={() => picker.current?.click()} className="mr-auto">
          <Upload aria-hidden />
          Choose a file
        </Button>
        <Button disabled={pending} pending={pending && step === "check"} onClick={() => send("check")}>
          Check
        </Button>
        <Button variant="primary" disabled={pending} pending={pending && step === "post"} onClick={() => send("post")}>
          Post
        </Button>
      </div>
      {verdict && (
        <div ref={(callout) => callout?.scrollIntoView({ block: "nearest" })} className="scroll-mb-4">
          <VerdictCallout verdict={verdict} />
        </div>
      )}
    </form>
  );
}
