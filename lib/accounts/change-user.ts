import { z } from "zod";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { findUser } from "./list-users";
import * as field from "./schemas";
import { setDisabled } from "./set-disabled";
import { setRole } from "./set-role";
import type { User } from "./types";

export const userChanges = z.strictObject({ role: field.role.optional(), disabled: z.boolean().optional() });

/** What is left out stays as it is. */
export async function changeUser(actor: Actor, email: string, input: unknown): Promise<User> {
  authorize(actor, "install.configure");
  const { role, disabled } = parseInput(userChanges, input);
  if (role !== undefined) await setRole(actor, { email, role });
  if (disabled !== undefined) await setDisabled(actor, { email, disabled });
  return findUser(actor, email);
}
