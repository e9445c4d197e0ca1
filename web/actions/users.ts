"use server";

import { addUser } from "@/lib/accounts/add-user";
import { changeUser } from "@/lib/accounts/change-user";
import { resetPassword } from "@/lib/accounts/reset-password";
import { unlinkUser } from "@/lib/accounts/unlink";
import { asUser } from "@/web/action";

export async function inviteUserAction(email: string, role: string) {
  return asUser((admin) => addUser(admin, { email, role }));
}

export async function setRoleAction(email: string, role: string) {
  return asUser((admin) => changeUser(admin, email, { role }));
}

export async function setDisabledAction(email: string, disabled: boolean) {
  return asUser((admin) => changeUser(admin, email, { disabled }));
}

export async function resetPasswordAction(email: string) {
  return asUser((admin) => resetPassword(admin, email));
}

export async function unlinkUserAction(email: string) {
  return asUser((admin) => unlinkUser(admin, email));
}
