import { addTokenFor } from "@/lib/accounts/add-token";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { type OutputFlags, withInstall } from "./with-install";

export const add = (email: string, flags: OutputFlags) =>
  withInstall(
    flags,
    () => addTokenFor(COMMAND_LINE, email),
    ({ token }) => `Created a token for ${email}. It is shown only this once:\n\n${token}`,
  );
