import { addTokenFor } from "@/lib/accounts/add-token";
import { addUser } from "@/lib/accounts/add-user";
import { addAgent } from "@/lib/agents/add-agent";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { unique } from "./server";

/** An agent as the API sees it, with its key. */
export async function newAgent(name = unique("agent")) {
  const { key } = await addAgent(COMMAND_LINE, name);
  return { ...(await authenticate(key)), key };
}

/** A user as the API sees them, with a token and no password. */
export async function newUser(role) {
  const { email } = await addUser(COMMAND_LINE, { email: `${unique(role)}@example.com`, role, name: `Sample ${role}` });
  const { token } = await addTokenFor(COMMAND_LINE, email);
  return { ...(await authenticate(token)), token };
}
