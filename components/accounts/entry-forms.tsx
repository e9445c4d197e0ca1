"use client";

import { completeSetupAction, redeemLinkAction, signInAction } from "@/app/(public)/actions";
import { AccountHint, EmailField, NewPasswordField } from "./fields";
import { Form, Submit, TextField } from "./form";

export function SignInForm({ next }: { next: string }) {
  return (
    <Form submit={(value) => signInAction(value("email"), value("password"), next + window.location.hash)}>
      <EmailField autoFocus />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      <Submit>Sign in</Submit>
    </Form>
  );
}

export function SetupForm({ secret }: { secret: string }) {
  return (
    <Form
      submit={(value) =>
        completeSetupAction({ secret, name: value("name"), email: value("email"), password: value("password") })
      }
    >
      <TextField name="name" label="Name" autoComplete="name" autoFocus />
      <EmailField />
      <NewPasswordField label="Password" />
      <Submit>Create admin</Submit>
    </Form>
  );
}

export function InvitationForm({ secret, email, name }: { secret: string; email: string; name: string }) {
  return (
    <Form
      submit={(value) =>
        redeemLinkAction({ purpose: "invitation", secret, name: value("name"), password: value("password") })
      }
    >
      <TextField name="name" label="Name" autoComplete="name" defaultValue={name} autoFocus />
      <AccountHint email={email} />
      <NewPasswordField label="Password" />
      <Submit>Join</Submit>
    </Form>
  );
}

export function ResetForm({ secret, email }: { secret: string; email: string }) {
  return (
    <Form submit={(value) => redeemLinkAction({ purpose: "reset", secret, password: value("password") })}>
      <AccountHint email={email} />
      <NewPasswordField label="New password" />
      <Submit>Set password</Submit>
    </Form>
  );
}
