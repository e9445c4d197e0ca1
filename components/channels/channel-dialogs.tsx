import { ChevronRight } from "lucide-react";
import { useState } from "react";
import {
  deleteChannelAction,
  rotateSecretAction,
  setChannelEnabledAction,
} from "@/app/(app)/settings/channels/actions";
import { ActionDialog } from "@/components/accounts/action-dialog";
import { Form, Submit } from "@/components/accounts/form";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { ChannelChoices, ChannelType, ListedChannel, SavedChannel } from "@/lib/notifications/types";
import { ChannelForm } from "./channel-form";

interface RowDialogProps {
  channel: ListedChannel;
  onClose: () => void;
}

function GeneratedSecrets({ saved, onClose }: { saved: SavedChannel; onClose: () => void }) {
  return (
    <>
      {saved.generated.map(({ name, label, hint, value }) => (
        <Section key={name} level={3} title={label} description={hint}>
          <CodeBlock code={value} copyLabel={`Copy ${label.toLowerCase()}`} />
        </Section>
      ))}
      <Notice tone="warning">Copy the secret now. It is not shown again.</Notice>
      <DialogFooter>
        <Button autoFocus variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogFooter>
    </>
  );
}

function TypeList({ types, onChoose }: { types: ChannelType[]; onChoose: (type: ChannelType) => void }) {
  return (
    <div className="divide-y overflow-hidden rounded-lg border">
      {types.map((type) => (
        <button
          key={type.type}
          type="button"
          onClick={() => onChoose(type)}
          className="flex w-full items-center gap-3 px-3 py-2.5 text-left hover:bg-subtle focus-visible:-outline-offset-2"
        >
          <span className="min-w-0 flex-1">
            <span className="block font-medium">{type.label}</span>
            <span className="block text-xs text-muted">{type.description}</span>
          </span>
          <ChevronRight aria-hidden className="size-4 shrink-0 text-muted" />
        </button>
      ))}
    </div>
  );
}

interface ChannelDialogProps {
  /** Null for a new one. */
  channel: ListedChannel | null;
  choices: ChannelChoices;
  onClose: () => void;
}

export function ChannelDialog({ channel, choices, onClose }: ChannelDialogProps) {
  const [type, setType] = useState(choices.types.find(({ type }) => type === channel?.type));
  const [saved, setSaved] = useState<SavedChannel | null>(null);
  const title = channel ? `Edit ${channel.name}` : `New channel${type ? `: ${type.label}` : ""}`;
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={saved ? "The channel is saved" : title}
      description={!saved && (type?.description ?? "Where should notices go?")}
      className="max-w-xl"
    >
      {saved ? (
        <GeneratedSecrets saved={saved} onClose={onClose} />
      ) : type ? (
        <ChannelForm
          type={type}
          channel={channel}
          choices={choices}
          onSaved={(result) => (result.generated.length ? setSaved(result) : onClose())}
        />
      ) : (
        <TypeList types={choices.types} onChoose={setType} />
      )}
    </Dialog>
  );
}

export function RotateDialog({ channel, onClose }: RowDialogProps) {
  const [saved, setSaved] = useState<SavedChannel | null>(null);
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={saved ? `The new secret of ${channel.name}` : `Replace the secret of ${channel.name}?`}
      description="The old secret ends at once, so the receiver will turn deliveries down until it has the new one."
    >
      {saved ? (
        <GeneratedSecrets saved={saved} onClose={onClose} />
      ) : (
        <Form submit={() => rotateSecretAction(channel.id)} onDone={setSaved}>
          <DialogFooter>
            <DialogCancel />
            <Submit variant="danger">Replace secret</Submit>
          </DialogFooter>
        </Form>
      )}
    </Dialog>
  );
}

export function SwitchDialog({ channel: { id, name, enabled }, onClose }: RowDialogProps) {
  const verb = enabled ? "Disable" : "Enable";
  return (
    <ActionDialog
      title={`${verb} ${name}?`}
      description={
        enabled
          ? "It gets no more notices. Those that are waiting are marked as failed, and can be retried later."
          : "It gets notices from now on. What happened while it was disabled is not sent."
      }
      confirmLabel={`${verb} channel`}
      submit={() => setChannelEnabledAction(id, !enabled)}
      onClose={onClose}
    />
  );
}

export function DeleteDialog({ channel, onClose }: RowDialogProps) {
  return (
    <ActionDialog
      title={`Delete ${channel.name}?`}
      description="Its settings and secrets are erased, and the notices that are waiting are dropped. This cannot be undone."
      confirmLabel="Delete channel"
      danger
      submit={() => deleteChannelAction(channel.id)}
      onClose={onClose}
    />
  );
}
