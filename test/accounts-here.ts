import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addTokenFor } from "@/lib/accounts/add-token";
import { addAgent } from "@/lib/agents/add-agent";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { addSampleUser } from "./password";
import { unique } from "./server";

/**
 * Makes a running install's users, tokens and agents in this process, with the functions that the commands call.
 * A command costs about half a second, and every test needs several. Returns the function that closes the connection.
 */
export function makeAccountsHere(install, publicUrl) {
  const note = (name) => readFileSync(join(install.dataFolder, name), "utf8").trim();
  openRuntime({
    databaseUrl:
      install.databaseUrl ??
      `postgres://holdshort:${note("postgres-password")}@127.0.0.1:${note("postgres-port")}/postgres`,
    secret: note("secret"),
    publicUrl,
    rateLimit: 1,
    logTo: process.stderr,
  });
  Object.assign(install, {
    addAgent: (name = unique("agent")) => addAgent(COMMAND_LINE, name),
    addToken: async (email) => (await addTokenFor(COMMAND_LINE, email)).token,
    addUser: (role, email = `${unique(role)}@example.com`) => addSampleUser(email, role),
  });
  return closeRuntime;
}
