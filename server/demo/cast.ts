import { randomBytes } from "node:crypto";
import { addUser } from "@/lib/accounts/add-user";
import { addAgent } from "@/lib/agents/add-agent";
import { ROLES } from "@/lib/base/actors";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { type Post, poster } from "./client";

/** One user of each role, with a password made for this run. */
export async function addSampleUsers(): Promise<{ email: string; password: string }[]> {
  const users = [];
  for (const role of ROLES) {
    const user = { email: `${role}@example.com`, password: randomBytes(8).toString("hex") };
    await addUser(COMMAND_LINE, { ...user, role, name: `Sample ${role}` });
    users.push(user);
  }
  return users;
}

/** Gives the client of a sample agent, which is added the first time that it is needed. */
export function sampleAgents(url: string, signal: AbortSignal): (name: string) => Promise<Post> {
  const clients = new Map<string, Promise<Post>>();
  return (name) => {
    const client = clients.get(name) ?? addAgent(COMMAND_LINE, name).then(({ key }) => poster(url, key, signal));
    clients.set(name, client);
    return client;
  };
}
