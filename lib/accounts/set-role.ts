import { eq } from "drizzle-orm";
import { z } from "zod";
import { users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endGrantsWithoutAccess } from "@/lib/grants/end";
import * as field from "./schemas";
import { lockAdmins, lockUser, refuseIfLastAdmin } from "./users";

const change = z.object({ email: field.email, role: field.role });

export async function setRole(actor: Actor, input: { email: string; role: string }): Promise<void> {
  authorize(actor, "install.configure");
  const { email, role } = parseInput(change, input);
  await runtime().db.transaction(async (tx) => {
    await lockAdmins(tx);
    const user = await lockUser(tx, email);
    if (user.role === role) return;
    if (user.issuer)
      throw new Refusal("conflict", `The role of ${email} follows their groups. Change those at the provider.`);
    await refuseIfLastAdmin(tx, user);
    await tx.update(users).set({ role }).where(eq(users.id, user.id));
    await recordAudit(tx, actor, { action: "user.role_changed", data: { email, from: user.role, to: role } });
    await endGrantsWithoutAccess(tx, actor);
  });
}
