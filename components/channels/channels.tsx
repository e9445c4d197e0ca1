"use client";

import { Bell } from "lucide-react";
import { useState } from "react";
import { AddButton } from "@/components/forms/add-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { ActionsTh, Table, Th } from "@/components/ui/table";
import type { ChannelChoices, ListedChannel } from "@/lib/notifications/types";
import { ChannelDialog } from "./channel-dialogs";
import { ChannelRow } from "./channel-row";

export function Channels({ channels, choices }: { channels: ListedChannel[]; choices: ChannelChoices }) {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Channels"
      description="Where people hear that a review needs them, and programs hear that one has changed."
      aside={<AddButton onClick={() => setAdding(true)}>New channel</AddButton>}
    >
      {channels.length === 0 ? (
        <EmptyState icon={Bell} title="No channels yet" className="rounded-lg border border-dashed">
          Until there is one, a review is seen only by those who have the queue open.
        </EmptyState>
      ) : (
        <Table label="Channels">
          <thead>
            <tr>
              <Th className="md:w-[30%]">Channel</Th>
              <Th className="w-1/4 max-md:hidden">Gets</Th>
              <Th className="max-md:hidden">State</Th>
              <ActionsTh />
            </tr>
          </thead>
          <tbody>
            {channels.map((channel) => (
              <ChannelRow key={channel.id} channel={channel} choices={choices} />
            ))}
          </tbody>
        </Table>
      )}
      {adding && <ChannelDialog channel={null} choices={choices} onClose={() => setAdding(false)} />}
    </Section>
  );
}
