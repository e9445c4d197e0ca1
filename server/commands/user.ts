import { buffer } from "node:stream/consumers";
import { addUser } from "@/lib/accounts/add-user";
import { changeUser } from "@/lib/accounts/change-user";
import { listUsers } from "@/lib/accounts/list-users";
import { resetPasskeys } from "@/lib/accounts/passkeys/administer";
import { resetPassword } from "@/lib/accounts/reset-password";
import type { User } from "@/lib/accounts/types";
import { decodeText } from "@/lib/base/input/decode-text";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { plural } from "@/lib/base/text";
import { Failure } from "@/server/process/failure";
import { inColumns } from "./columns";
import { type OutputFlags, withInstall } from "./with-install";

async function readPassword(): Promise<string> {
  if (process.stdin.isTTY)
    throw new Failure("--password-stdin needs the password piped in. Leave it out to get an invitation link.");
  return decodeText(await buffer(process.stdin), "The password").replace(/\r?\n$/, "");
}

export async function add(email: string, flags: OutputFlags & { role: string; passwordStdin?: boolean }) {
  const password = flags.passwordStdin ? await readPassword() : undefined;
  return withInstall(
    flags,
    () => addUser(COMMAND_LINE, { email, role: flags.role, password }),
    (user) =>
      user.invite_url
        ? `Invited ${user.email} as ${user.role}. ${user.emailed ? "The server will email" : "Send"} them this link, which works once:\n\n${user.invite_url}`
        : `Created ${user.email} as ${user.role}.`,
  );
}

export function reset(email: string, flags: OutputFlags) {
  return withInstall(
    flags,
    async () => ({ reset_url: (await resetPassword(COMMAND_LINE, email)).url }),
    ({ reset_url }) =>
      `The old password and any passkeys no longer work. This link sets a new one, and works once:\n\n${reset_url}`,
  );
}

const rowOf = ({ email, role, status, passkeys, queues, leads }: User) => [
  email,
  role,
  status,
  String(passkeys),
  queues.map((queue) => (leads.includes(queue) ? `${queue} (lead)` : queue)).join(", "),
];

export const list = (flags: OutputFlags) =>
  withInstall(
    flags,
    async () => ({ items: await listUsers(COMMAND_LINE) }),
    ({ items }) =>
      items.length > 0
        ? inColumns([["USER", "ROLE", "STATUS", "PASSKEYS", "QUEUES"], ...items.map(rowOf)])
        : "There are no users.",
  );

export const change = (email: string, changes: { role?: string; disabled?: boolean }, flags: OutputFlags) =>
  withInstall(
    flags,
    () => changeUser(COMMAND_LINE, email, changes),
    (user) => `${user.email} has the ${user.role} role, and is ${user.status === "disabled" ? "disabled" : "enabled"}.`,
  );

export const removePasskeys = (email: string, flags: OutputFlags) =>
  withInstall(
    flags,
    () => resetPasskeys(COMMAND_LINE, email),
    ({ email, removed }) => `Removed ${plural(removed, "passkey")} of ${email}, who can sign in and add a new one.`,
  );
