import { randomBytes } from "node:crypto";
import { COMMAND_LINE } from "@/lib/access/actors";
import { ROLES, type Role } from "@/lib/access/types";
import { addTokenFor } from "@/lib/accounts/add-token";
import { addUser } from "@/lib/accounts/add-user";
import { addAgent } from "@/lib/agents/add-agent";
import { type Post, poster } from "./client";

const emailOf = (role: Role) => `${role}@example.com`;

/** One user of each role, with a password made for this run. */
export async function addSampleUsers(): Promise<{ email: string; password: string }[]> {
  const users = [];
  for (const role of ROLES) {
    const user = { email: emailOf(role), password: randomBytes(8).toString("hex") };
    await addUser(COMMAND_LINE, { ...user, role, name: `Sample ${role}` });
    users.push(user);
  }
  return users;
}

/** Clients for the sample agents and users. A credential is issued the first time that it is needed. */
export function sampleClients(url: string, signal: AbortSignal) {
  const clients = new Map<string, Promise<Post>>();
  function clientOf(name: string, issue: () => Promise<string>): Promise<Post> {
    const client = clients.get(name) ?? issue().then((credential) => poster(url, credential, signal));
    clients.set(name, client);
    return client;
  }
  return {
    asAgent: (name: string) => clientOf(name, async () => (await addAgent(COMMAND_LINE, name)).key),
    asUser: (role: Role) => clientOf(role, async () => (await addTokenFor(COMMAND_LINE, emailOf(role))).token),
  };
}
