import { and, eq, isNotNull } from "drizzle-orm";
import { users } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";

/** A user from the provider has none. */
export const hasPassword = async ({ id }: UserActor): Promise<boolean> =>
  (await runtime().db.$count(users, and(eq(users.id, id), isNotNull(users.passwordHash)))) > 0;
