import { z } from "zod";
import { recordAudit } from "@/lib/audit/record";
import type { Actor, Role } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { requirePasswords } from "@/lib/credentials/password-switch";
import { issueLink } from "./links";
import { hashPassword } from "./passwords";
import { queueLink } from "./queue-link-mail";
import * as field from "./schemas";
import { liftThrottle } from "./throttle";
import { insertUser } from "./users";

export const newUser = z.strictObject({
  email: field.email,
  role: field.role,
  name: field.name.optional(),
  password: field.password.optional().describe("Without one, the user is invited to choose one."),
});

export const nameFrom = (email: string): string => email.slice(0, Math.min(100, email.indexOf("@")));

/** Without a password, the user is invited to choose one. */
export async function addUser(
  actor: Actor,
  input: { email: string; role: string; name?: string; password?: string },
): Promise<{ email: string; role: Role; invite_url?: string; emailed?: true }> {
  authorize(actor, "install.configure");
  requirePasswords();
  const { email, role, name = nameFrom(email), password } = parseInput(newUser, input);
  const passwordHash = password === undefined ? null : await hashPassword(password);
  return runtime().db.transaction(async (tx) => {
    const user = await insertUser(tx, { email, role, name, passwordHash });
    await liftThrottle(tx, email);
    await recordAudit(tx, actor, { action: passwordHash ? "user.created" : "user.invited", data: { email, role } });
    if (passwordHash) return { email, role };
    const url = await issueLink(tx, "invitation", user.id);
    return { email, role, invite_url: url, ...(await queueLink(tx, { email, purpose: "invitation", url })) };
  });
}
