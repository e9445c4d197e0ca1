"use server";

import { addOwnToken } from "@/lib/accounts/add-token";
import { changeName } from "@/lib/accounts/change-name";
import { changePassword } from "@/lib/accounts/change-password";
import { revokeOwnToken } from "@/lib/accounts/revoke-token";
import { removeReply, saveReply } from "@/lib/accounts/saved-replies";
import { chooseEmails } from "@/lib/notifications/channels/email-choices";
import { asUser } from "@/web/action";
import { currentSignInId } from "@/web/signed-in";

export async function changeNameAction(name: string) {
  return asUser((user) => changeName(user, name));
}

export async function changePasswordAction(current: string, password: string) {
  return asUser(async (user) => changePassword(user, { current, password }, await currentSignInId()));
}

export async function chooseEmailsAction(choices: unknown) {
  return asUser((user) => chooseEmails(user, choices));
}

export async function addTokenAction(name: string) {
  return asUser((user) => addOwnToken(user, name));
}

export async function revokeTokenAction(id: string) {
  return asUser((user) => revokeOwnToken(user, id));
}

export async function saveReplyAction(text: string) {
  return asUser((user) => saveReply(user, { text }));
}

export async function removeReplyAction(id: number) {
  return asUser((user) => removeReply(user, id));
}
