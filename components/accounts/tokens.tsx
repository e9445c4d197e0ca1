"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { TextField } from "@/components/forms/form";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Token } from "@/lib/accounts/types";
import { addTokenAction, revokeTokenAction } from "@/web/actions/account";
import { LastSeen } from "./last-seen";

export function Tokens({ tokens }: { tokens: Token[] }) {
  const [adding, setAdding] = useState(false);
  const [revoking, setRevoking] = useState<Token | null>(null);
  return (
    <Section
      title="API tokens"
      description="A token lets a script do what you can do, in your name. Never give one to an agent."
      aside={
        <Button onClick={() => setAdding(true)}>
          <Plus aria-hidden />
          New token
        </Button>
      }
    >
      {tokens.length === 0 ? (
        <p className="rounded-lg border border-dashed px-3 py-6 text-center text-muted">You have no tokens.</p>
      ) : (
        <TokenTable tokens={tokens} onRevoke={setRevoking} />
      )}
      {adding && (
        <ActionDialog
          title="New token"
          description="It works until you revoke it."
          confirmLabel="Create token"
          submit={(value) => addTokenAction(value("name"))}
          reveal={({ token }) => ({
            title: "Your new token",
            description: "Send it as a Bearer credential in the Authorization header.",
            noun: "token",
            value: token,
          })}
          onClose={() => setAdding(false)}
        >
          <TextField name="name" label="Name" autoComplete="off" hint="What it is for, such as “Weekly report”." />
        </ActionDialog>
      )}
      {revoking && (
        <ActionDialog
          title={`Revoke “${revoking.name}”?`}
          description="Whatever uses this token is refused from now on. This cannot be undone."
          confirmLabel="Revoke token"
          danger
          submit={() => revokeTokenAction(revoking.id)}
          onClose={() => setRevoking(null)}
        />
      )}
    </Section>
  );
}

function TokenTable({ tokens, onRevoke }: { tokens: Token[]; onRevoke: (token: Token) => void }) {
  return (
    <Table label="API tokens">
      <thead>
        <tr>
          <Th>Token</Th>
          <Th className="max-sm:hidden">Created</Th>
          <Th>Last used</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {tokens.map((token) => (
          <tr key={token.id}>
            <Td>
              <div className="font-medium wrap-anywhere">{token.name}</div>
              <code className="text-xs text-muted">…{token.hint}</code>
            </Td>
            <Td className="whitespace-nowrap text-muted max-sm:hidden">
              <Time at={token.created_at} />
            </Td>
            <Td className="whitespace-nowrap text-muted">
              <LastSeen at={token.last_used_at} />
            </Td>
            <Td className="text-right">
              <Button aria-label={`Revoke ${token.name}`} onClick={() => onRevoke(token)}>
                Revoke
              </Button>
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
