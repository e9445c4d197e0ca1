"use client";

import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { makePasskey, signWithPasskey } from "@/components/browser/passkeys";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Form, Submit, TextField } from "@/components/forms/form";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { ActionsTh, Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Passkey } from "@/lib/accounts/passkeys/types";
import { beginPasskeySignInAction, signInWithPasskeyAction } from "@/web/actions/entry";
import {
  addPasskeyAction,
  beginAddingPasskeyAction,
  beginRemovingPasskeyAction,
  removePasskeyAction,
} from "@/web/actions/passkeys";
import { LastSeen } from "./last-seen";

const add = async (name: string) =>
  makePasskey(await beginAddingPasskeyAction(name), (answers) => addPasskeyAction({ name, ...answers }));

const remove = async (id: string) =>
  signWithPasskey(await beginRemovingPasskeyAction(id), (signed) => removePasskeyAction(id, signed));

const signIn = async (next: string) =>
  signWithPasskey(await beginPasskeySignInAction(), (signed) => signInWithPasskeyAction(signed, next));

const NameField = () => (
  <TextField name="name" label="Name" autoComplete="off" hint="Where it is kept, such as “Work laptop”." autoFocus />
);

export function PasskeySignInForm({ next }: { next: string }) {
  return (
    <Form submit={() => signIn(next + window.location.hash)}>
      <Submit variant="secondary">
        <KeyRound aria-hidden />
        Use a passkey
      </Submit>
    </Form>
  );
}

export function FirstPasskeyForm() {
  return (
    <Form submit={(value) => add(value("name"))}>
      <NameField />
      <Submit>Add passkey</Submit>
    </Form>
  );
}

export function Passkeys({ passkeys, signsIn }: { passkeys: Passkey[]; signsIn: boolean }) {
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<Passkey | null>(null);
  return (
    <Section
      title="Passkeys"
      description={`A passkey ${signsIn ? "signs you in, and " : ""}confirms the decisions that a rule asks it for. Add a second one in case you lose the first.`}
      aside={
        <Button onClick={() => setAdding(true)}>
          <Plus aria-hidden />
          New passkey
        </Button>
      }
    >
      {passkeys.length === 0 ? (
        <p className="rounded-lg border border-dashed px-3 py-6 text-center text-muted">You have no passkeys.</p>
      ) : (
        <PasskeyTable passkeys={passkeys} onRemove={setRemoving} />
      )}
      {adding && (
        <ActionDialog
          title="New passkey"
          description={
            passkeys.length > 0
              ? "Your browser asks twice: first for a passkey that you already have, and then for the new one."
              : "Your browser asks where to keep it, and for your PIN, fingerprint or face."
          }
          confirmLabel="Add passkey"
          submit={(value) => add(value("name"))}
          onClose={() => setAdding(false)}
        >
          <NameField />
        </ActionDialog>
      )}
      {removing && (
        <ActionDialog
          title={`Remove “${removing.name}”?`}
          description="Confirm it with any of your passkeys. You are signed out everywhere else. If you have lost them all, ask an admin."
          confirmLabel="Remove passkey"
          danger
          submit={() => remove(removing.id)}
          onClose={() => setRemoving(null)}
        />
      )}
    </Section>
  );
}

function PasskeyTable({ passkeys, onRemove }: { passkeys: Passkey[]; onRemove: (passkey: Passkey) => void }) {
  return (
    <Table label="Passkeys">
      <thead>
        <tr>
          <Th>Passkey</Th>
          <Th className="max-sm:hidden">Added</Th>
          <Th>Last used</Th>
          <ActionsTh />
        </tr>
      </thead>
      <tbody>
        {passkeys.map((passkey) => (
          <tr key={passkey.id}>
            <Td className="font-medium wrap-anywhere">{passkey.name}</Td>
            <Td className="whitespace-nowrap text-muted max-sm:hidden">
              <Time at={passkey.created_at} />
            </Td>
            <Td className="whitespace-nowrap text-muted">
              <LastSeen at={passkey.last_used_at} />
            </Td>
            <Td className="text-right">
              <Button aria-label={`Remove ${passkey.name}`} onClick={() => onRemove(passkey)}>
                Remove
              </Button>
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
