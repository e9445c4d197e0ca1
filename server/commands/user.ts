import { text } from "node:stream/consumers";
import { COMMAND_LINE } from "@/lib/access/actors";
import { addUser } from "@/lib/accounts/add-user";
import { Failure } from "../failure";
import { type OutputFlags, withInstall } from "./with-install";

async function readPassword(): Promise<string> {
  if (process.stdin.isTTY)
    throw new Failure("--password-stdin needs the password piped in. Leave it out to get an invitation link.");
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}

export async function add(email: string, flags: OutputFlags & { role: string; passwordStdin?: boolean }) {
  const password = flags.passwordStdin ? await readPassword() : undefined;
  return withInstall(
    flags,
    () => addUser(COMMAND_LINE, { email, role: flags.role, password }),
    (user) =>
      user.invite_url
        ? `Invited ${user.email} as ${user.role}. Send them this link, which works once:\n\n${user.invite_url}`
        : `Created ${user.email} as ${user.role}.`,
  );
}
