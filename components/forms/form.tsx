"use client";

import {
  type ComponentProps,
  createContext,
  type ReactNode,
  use,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { LockedFields } from "@/components/ui/locked-fields";
import type { ActionResult } from "@/web/action";
import { type Failure, useAction } from "./use-action";

const FormState = createContext<{ pending: boolean; failure: Failure | null }>({ pending: false, failure: null });

export interface FormProps<T> {
  /** `value` reads a field by its name. */
  submit: (value: (name: string) => string) => Promise<ActionResult<T>>;
  onDone?: (value: T) => void;
  className?: string;
  children: ReactNode;
}

/** The server does the checking. A refusal is shown at its field, or else at the top, and what was typed stays. */
export function Form<T>({ submit, onDone, className, children }: FormProps<T>) {
  const { run, pending, failure } = useAction();
  const form = useRef<HTMLFormElement>(null);

  // React empties a form after its action, even a refused one, and does so where `onReset` cannot hear it.
  useEffect(() => form.current?.addEventListener("reset", (event) => event.preventDefault()), []);
  const [shownAtField, setShownAtField] = useState(false);
  useLayoutEffect(
    () => setShownAtField(Boolean(failure && form.current?.querySelector("[aria-invalid=true]"))),
    [failure],
  );

  return (
    <form
      ref={form}
      noValidate
      action={(data) => run(() => submit((name) => String(data.get(name) ?? "")), onDone)}
      className={cn("flex flex-col gap-4", className)}
    >
      {failure && !shownAtField && (
        <Callout tone="danger" role="alert" className={cn(pending && "opacity-60")}>
          {failure.message}
        </Callout>
      )}
      <FormState value={{ pending, failure }}>
        <LockedFields locked={pending}>{children}</LockedFields>
      </FormState>
    </form>
  );
}

export type TextFieldProps = ComponentProps<"input"> & { name: string; label: string; hint?: ReactNode };

export function TextField({ label, hint, ...input }: TextFieldProps) {
  const error = use(FormState).failure?.errors.find(({ pointer }) => pointer === `/${input.name}`);
  return (
    <Field label={label} hint={!error && hint} error={error?.detail}>
      <Input required {...input} />
    </Field>
  );
}

export function Submit(props: ComponentProps<typeof Button>) {
  return <Button type="submit" variant="primary" pending={use(FormState).pending} {...props} />;
}
