"use client";

import { useState } from "react";
import { TextField, type TextFieldProps } from "@/components/forms/form";
import { MIN_PASSWORD_LENGTH } from "@/lib/accounts/types";

export function EmailField(props: Partial<TextFieldProps>) {
  return <TextField name="email" label="Email" type="email" autoComplete="username" spellCheck={false} {...props} />;
}

/** Can be shown, since a password that is typed once and unseen may not be the one that was meant. */
export function NewPasswordField({ label }: { label: string }) {
  const [shown, setShown] = useState(false);
  return (
    <div className="relative">
      <TextField
        name="password"
        label={label}
        type={shown ? "text" : "password"}
        autoComplete="new-password"
        autoCapitalize="none"
        spellCheck={false}
        hint={`At least ${MIN_PASSWORD_LENGTH} characters. A few unrelated words work well.`}
      />
      <button
        type="button"
        className="absolute -top-0.5 right-0 h-6 rounded-sm px-1 text-xs text-muted hover:text-ink"
        onClick={() => setShown(!shown)}
      >
        {shown ? "Hide" : "Show"}
      </button>
    </div>
  );
}

/** Tells a password manager whose password this is. */
export function AccountHint({ email }: { email: string }) {
  return <input hidden readOnly autoComplete="username" value={email} />;
}
