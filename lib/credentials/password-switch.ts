import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";

export const passwordsAreOn = (): boolean => runtime().sso?.passwords ?? true;

export function requirePasswords(): void {
  if (passwordsAreOn()) return;
  throw new Refusal("forbidden", "Passwords are turned off (HOLDSHORT_PASSWORDS). People come in by single sign-on.");
}
