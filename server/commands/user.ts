import { buffer } from "node:stream/consumers";
import { addUser } from "@/lib/accounts/add-user";
import { resetPassword } from "@/lib/accounts/reset-password";
import { decodeText } from "@/lib/base/input/decode-text";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { Failure } from "@/server/process/failure";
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
    ({ reset_url }) => `The old password no longer works. This link sets a new one, and works once:\n\n${reset_url}`,
  );
}
