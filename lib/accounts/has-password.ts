import { and, eq, isNotNull } from "drizzle-orm";
import { users } from "@/db/schema";
import type { UserActor } from "@/lib/access/types";
import { runtime } from "@/lib/runtime";

/** A user from the provider has none. */
export const hasPassword = async ({ id }: UserActor): Promise<boolean> =>
  (await runtime().db.$count(users, and(eq(users.id, id), isNotNull(users.passwordHash)))) > 0;
