"use server";

import { addUser } from "@/lib/accounts/add-user";
import { resetPassword } from "@/lib/accounts/reset-password";
import { setDisabled } from "@/lib/accounts/set-disabled";
import { setRole } from "@/lib/accounts/set-role";
import { unlinkUser } from "@/lib/accounts/unlink";
import { asUser } from "@/web/action";

export async function inviteUserAction(email: string, role: string) {
  return asUser((admin) => addUser(admin, { email, role }));
}

export async function setRoleAction(email: string, role: string) {
  return asUser((admin) => setRole(admin, { email, role }));
}

export async function setDisabledAction(email: string, disabled: boolean) {
  return asUser((admin) => setDisabled(admin, { email, disabled }));
}

export async function resetPasswordAction(email: string) {
  return asUser((admin) => resetPassword(admin, email));
}

export async function unlinkUserAction(email: string) {
  return asUser((admin) => unlinkUser(admin, email));
}
