"use client";

import { useState } from "react";
import { toast } from "sonner";
import { Form, Submit, TextField } from "@/components/forms/form";
import { changeNameAction, changePasswordAction } from "@/web/actions/account";
import { AccountHint, NewPasswordField } from "./fields";

export function NameForm({ name }: { name: string }) {
  return (
    <Form className="max-w-sm" submit={(value) => changeNameAction(value("name"))} onDone={() => toast("Name saved")}>
      <TextField name="name" label="Name" autoComplete="name" defaultValue={name} />
      <Submit variant="secondary" className="self-start">
        Save name
      </Submit>
    </Form>
  );
}

export function PasswordForm({ email }: { email: string }) {
  // A new key empties the fields.
  const [changes, setChanges] = useState(0);
  return (
    <Form
      key={changes}
      className="max-w-sm"
      submit={(value) => changePasswordAction(value("current"), value("password"))}
      onDone={() => {
        setChanges(changes + 1);
        toast("Password changed");
      }}
    >
      <AccountHint email={email} />
      <TextField name="current" label="Current password" type="password" autoComplete="current-password" />
      <NewPasswordField label="New password" />
      <Submit variant="secondary" className="self-start">
        Change password
      </Submit>
    </Form>
  );
}
