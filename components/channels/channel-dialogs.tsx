import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { type ShownOnce, useCredentialRequest } from "@/components/forms/credential-dialog";
import { Dialog } from "@/components/ui/dialog";
import type { ChannelChoices, ChannelType, ListedChannel, SavedChannel } from "@/lib/notifications/types";
import { addChannelAction, changeChannelAction, deleteChannelAction, rotateSecretAction } from "@/web/actions/channels";
import { ChannelForm } from "./channel-form";

interface RowDialogProps {
  channel: ListedChannel;
  onClose: () => void;
}

const credentialsOf = (title: string, { generated }: SavedChannel): ShownOnce[] =>
  generated.map(({ label, hint, value }) => ({ title, description: hint, noun: label.toLowerCase(), value }));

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
  const withCredentials = useCredentialRequest(onClose);
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={channel ? `Edit ${channel.name}` : `New channel${type ? `: ${type.label}` : ""}`}
      description={type?.description ?? "Where should notices go?"}
      className="max-w-xl"
    >
      {type ? (
        <ChannelForm
          type={type}
          channel={channel}
          choices={choices}
          save={(input, changes) =>
            withCredentials(
              channel ? changeChannelAction(channel.id, changes) : addChannelAction(type.type, input),
              (saved) => credentialsOf("The channel is saved", saved),
            )
          }
          onSaved={({ generated }) => generated.length > 0 || onClose()}
        />
      ) : (
        <TypeList types={choices.types} onChoose={setType} />
      )}
    </Dialog>
  );
}

export function RotateDialog({ channel, onClose }: RowDialogProps) {
  return (
    <ActionDialog
      title={`Replace the secret of ${channel.name}?`}
      description="The old secret ends at once, so the receiver will turn deliveries down until it has the new one."
      confirmLabel="Replace secret"
      danger
      submit={() => rotateSecretAction(channel.id)}
      reveal={(saved) => credentialsOf(`The new secret of ${channel.name}`, saved)}
      onClose={onClose}
    />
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
      submit={() => changeChannelAction(id, { enabled: !enabled })}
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
