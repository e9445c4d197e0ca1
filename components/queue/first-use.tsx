"use client";

import { Check, LoaderCircle } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { useAction } from "@/components/forms/use-action";
import { Button, ButtonLink } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Mark } from "@/components/ui/wordmark";
import { pauseCommand } from "@/components/workspace/curl-commands";
import { useWorkspace } from "@/components/workspace/workspace";
import { addAgentAction, rotateKeyAction } from "@/web/actions/agents";
import { ClientSnippets } from "./client-snippets";

function Step({
  number,
  reached,
  title,
  children,
}: {
  number: number;
  reached: number;
  title: string;
  children: ReactNode;
}) {
  return (
    <li aria-current={number === reached ? "step" : undefined} className="group flex gap-4">
      <div className="flex flex-col items-center">
        <span
          className={cn(
            "grid size-6 shrink-0 place-items-center rounded-full border text-xs font-medium",
            number === reached ? "border-ink bg-ink text-surface" : "bg-subtle text-muted",
          )}
        >
          {number < reached ? <Check role="img" aria-label="Done" className="size-3.5 text-success" /> : number}
        </span>
        <span className="my-1 w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="min-w-0 flex-1 space-y-2.5 pb-8">
        <h2 className={cn("text-sm/6 font-semibold", number > reached && "text-muted")}>{title}</h2>
        {children}
      </div>
    </li>
  );
}

function KeyForm() {
  const { setFirstAgent } = useWorkspace();
  const [name, setName] = useState("my-agent");
  const { run, pending, failure } = useAction();
  return (
    <form
      className="flex items-start gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        run(() => addAgentAction(name), setFirstAgent);
      }}
    >
      <Field label="Agent name" error={failure?.errors[0]?.detail ?? failure?.message} className="max-w-64 flex-1">
        <Input
          required
          value={name}
          readOnly={pending}
          spellCheck={false}
          autoCapitalize="none"
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Button type="submit" variant="primary" pending={pending} className="mt-6.5">
        Create key
      </Button>
    </form>
  );
}

/** The key is kept nowhere but in the page that made it, so after a reload it can only be replaced. */
function ForgottenKey({ name }: { name: string }) {
  const { setFirstAgent } = useWorkspace();
  const [replacing, setReplacing] = useState(false);
  async function replace() {
    const result = await rotateKeyAction(name, 0);
    if (result.ok) setFirstAgent(result.value);
    return result;
  }
  return (
    <>
      <p className="text-muted">
        <b className="font-medium text-ink">{name}</b> has a key, which cannot be shown again. If you copied it, set
        HOLDSHORT_API_KEY to it in your terminal. If not, replace it.
      </p>
      <Button onClick={() => setReplacing(true)}>Replace the key…</Button>
      {replacing && (
        <ActionDialog
          title={`Replace the key of ${name}?`}
          description="The old key stops working at once. The new one appears in the guide's commands."
          confirmLabel="Replace key"
          submit={replace}
          onClose={() => setReplacing(false)}
        />
      )}
    </>
  );
}

/** `keyHolder` is an agent that already has a key, which means that the first step is done. */
export function FirstUse({ keyHolder }: { keyHolder: string | null }) {
  const { firstAgent, next, used } = useWorkspace();
  const key = firstAgent?.key ?? (keyHolder && "$HOLDSHORT_API_KEY");
  const reached = next ? 3 : key ? 2 : 1;
  // The server does not know by which address the browser reached it.
  const [origin, setOrigin] = useState("");
  useEffect(() => setOrigin(location.origin), []);
  const Heading = used ? "h2" : "h1";
  return (
    <div className="relative h-full overflow-y-auto">
      <div className="mx-auto max-w-3xl px-4 py-8 md:py-16">
        <Mark className="size-10" />
        <Heading className="mt-5 text-xl font-semibold tracking-tight">Make your first decision</Heading>
        <p className="mt-1 mb-9 text-muted">
          An agent stops, you decide, and it goes on. Play the agent from a terminal to see the whole loop.
        </p>
        <ol>
          <Step number={1} reached={reached} title="Create a key for an agent">
            {firstAgent ? (
              <p className="text-muted">
                The key of <b className="font-medium text-ink">{firstAgent.name}</b> is in the command below. It is
                shown only now; you can replace it in{" "}
                <Link href="/settings/agents" className="link">
                  Settings
                </Link>
                .
              </p>
            ) : keyHolder ? (
              <ForgottenKey name={keyHolder} />
            ) : (
              <KeyForm />
            )}
          </Step>
          <Step number={2} reached={reached} title="Pause as that agent">
            <p className="text-muted">One request asks whether a sample refund may run.</p>
            {key && origin && <CodeBlock code={pauseCommand(origin, key)} copyLabel="Copy the command" />}
            {key && <ClientSnippets agentKey={key} />}
            <p role="status" className="flex items-center gap-2 text-muted empty:hidden">
              {reached === 2 && (
                <>
                  <LoaderCircle aria-hidden className="size-3.5 motion-safe:animate-spin" />
                  Waiting for the review to arrive…
                </>
              )}
              {reached === 3 && "The review has arrived."}
            </p>
          </Step>
          <Step number={3} reached={reached} title="Decide, and let the agent collect it">
            <p className="text-muted">Approve, edit or reject the call. The page then shows how the agent resumes.</p>
            {next && (
              <ButtonLink variant="primary" href={`/reviews/${next.id}`}>
                Open the review
              </ButtonLink>
            )}
          </Step>
        </ol>
        <p className="border-t pt-5 text-muted">
          Every call waits for a person until a policy says otherwise.{" "}
          <Link href="/settings/policy" prefetch={false} className="link text-ink">
            Start from an example policy
          </Link>{" "}
          for coding agents, customer support or a database.
        </p>
      </div>
    </div>
  );
}
