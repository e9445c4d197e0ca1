"use client";

import { Form, Submit, TextField } from "@/components/forms/form";
import { beginSsoAction, completeSetupAction, redeemLinkAction, signInAction } from "@/web/actions/entry";
import { AccountHint, EmailField, NewPasswordField } from "./fields";

/** The page leaves by script. A form that was redirected to the provider would break the policy's `form-action`. */
export function SsoForm({ next, provider }: { next: string; provider: string }) {
  return (
    <Form
      submit={() => beginSsoAction(next + window.location.hash)}
      onDone={(address) => window.location.assign(address)}
    >
      <Submit autoFocus>Continue with {provider}</Submit>
    </Form>
  );
}

export function SignInForm({ next, secondary }: { next: string; secondary: boolean }) {
  return (
    <Form submit={(value) => signInAction(value("email"), value("password"), next + window.location.hash)}>
      <EmailField autoFocus={!secondary} />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      <Submit variant={secondary ? "secondary" : "primary"}>Sign in</Submit>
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
