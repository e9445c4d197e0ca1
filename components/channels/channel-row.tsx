import Link from "next/link";
import { useState } from "react";
import { type RowAction, RowMenu } from "@/components/forms/row-menu";
import { useAction } from "@/components/forms/use-action";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Td } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ChannelChoices, ListedChannel, TestResult } from "@/lib/notifications/types";
import { testChannelAction } from "@/web/actions/channels";
import { ChannelDialog, DeleteDialog, RotateDialog, SwitchDialog } from "./channel-dialogs";
import { deliveriesHref, describeFilter } from "./words";

const LINK = "inline-block py-1 underline underline-offset-2";

interface PartProps {
  channel: ListedChannel;
  /** The queues that exist. */
  queues: string[];
}

function Gets({ channel, queues }: PartProps) {
  const named = channel.queues.map((queue) => (queues.includes(queue) ? queue : `${queue} (removed)`));
  return (
    <ul className="wrap-anywhere text-muted">
      {describeFilter({ ...channel, queues: named }).map((part) => (
        <li key={part}>{part}</li>
      ))}
    </ul>
  );
}

function Health({ channel, queues }: PartProps) {
  const { id, enabled, failing_since, last_delivered_at, last_error, waiting, failed } = channel;
  const at = failing_since ?? last_delivered_at;
  const stranded = channel.queues.length > 0 && !channel.queues.some((queue) => queues.includes(queue));
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {!enabled && <Badge tone="warning">Disabled</Badge>}
        {failing_since && <Badge tone="danger">Failing</Badge>}
        {stranded && <Badge tone="danger">Gets nothing: its queue was removed</Badge>}
        {enabled &&
          !failing_since &&
          !stranded &&
          (at ? <Badge tone="success">Working</Badge> : <Badge>Nothing sent yet</Badge>)}
        {at && (
          <span className="text-xs text-muted">
            {failing_since ? "Began" : "Last delivery"} <Time at={at} />
          </span>
        )}
      </div>
      {last_error && <div className="text-xs wrap-anywhere text-danger">{last_error}</div>}
      {(at || waiting + failed > 0) && (
        <div className="flex gap-3 text-xs text-muted">
          <Link href={deliveriesHref({ channel: id })} prefetch={false} className={LINK}>
            {waiting > 0 ? `${waiting} waiting` : "Deliveries"}
          </Link>
          {failed > 0 && (
            <Link href={deliveriesHref({ channel: id, state: "failed" })} prefetch={false} className={LINK}>
              {failed} failed
            </Link>
          )}
        </div>
      )}
    </div>
  );
}

export function ChannelRow({ channel, choices }: { channel: ListedChannel; choices: ChannelChoices }) {
  const [dialog, setDialog] = useState<"edit" | "rotate" | "switch" | "delete" | null>(null);
  const [tested, setTested] = useState<TestResult | null>(null);
  const { run, pending, failure } = useAction();
  const result = failure ? { delivered: false, detail: failure.message } : tested;

  const type = choices.types.find(({ type }) => type === channel.type);
  const hasGenerated = type?.fields.some(({ secret }) => secret === "generated");
  const opening = (name: typeof dialog) => () => {
    setTested(null);
    setDialog(name);
  };
  const actions: RowAction[] = [
    { label: "Edit", open: opening("edit") },
    ...(hasGenerated ? [{ label: "Replace secret", open: opening("rotate") }] : []),
    { label: channel.enabled ? "Disable" : "Enable", open: opening("switch") },
    { label: "Delete", danger: true, open: opening("delete") },
  ];
  const dialogProps = { channel, onClose: () => setDialog(null) };

  return (
    <>
      <tr className="align-top">
        <Td className="max-md:w-full">
          <div className="font-medium wrap-anywhere">{channel.name}</div>
          <div className="text-xs wrap-anywhere text-muted">{[type?.label, ...channel.hosts].join(" · ")}</div>
          <div className="mt-2 space-y-2 md:hidden">
            <Gets channel={channel} queues={choices.queues} />
            <Health channel={channel} queues={choices.queues} />
          </div>
        </Td>
        <Td className="max-md:hidden">
          <Gets channel={channel} queues={choices.queues} />
        </Td>
        <Td className="max-md:hidden">
          <Health channel={channel} queues={choices.queues} />
        </Td>
        <Td className="max-md:pl-0">
          <div className="flex items-end justify-end gap-1 max-sm:flex-col-reverse">
            <Button
              aria-label={`Test ${channel.name}`}
              pending={pending}
              onClick={() => run(() => testChannelAction(channel.id), setTested)}
            >
              Test
            </Button>
            <RowMenu subject={channel.name} actions={actions} />
          </div>
          {dialog === "edit" && <ChannelDialog {...dialogProps} choices={choices} />}
          {dialog === "rotate" && <RotateDialog {...dialogProps} />}
          {dialog === "switch" && <SwitchDialog {...dialogProps} />}
          {dialog === "delete" && <DeleteDialog {...dialogProps} />}
        </Td>
      </tr>
      {result && !pending && (
        <tr className="border-t-0!">
          <Td colSpan={4} className="pt-0">
            <Callout
              role="status"
              tone={result.delivered ? "success" : "danger"}
              title={result.delivered ? "The test was delivered" : "The test was not delivered"}
            >
              {result.detail}
            </Callout>
          </Td>
        </tr>
      )}
    </>
  );
}
