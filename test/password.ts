import { scryptSync } from "node:crypto";
import { nameFrom } from "@/lib/accounts/add-user";
import { insertUser } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";

export const PASSWORD = "sample pass phrase";

const SALT = Buffer.from("sample salt");
/** A hash carries its own cost, so this one is as cheap to check as it was to make. */
const KEY = scryptSync(PASSWORD, SALT, 32, { N: 16, r: 1, p: 1 });
const HASH = ["scrypt", 16, 1, 1, SALT.toString("base64"), KEY.toString("base64")].join("$");

/** Stores what `addUser` would for PASSWORD, without the time that a real hash takes. */
export async function addSampleUser(email, role) {
  await runtime().db.transaction(async (tx) => {
    await insertUser(tx, { email, role, name: nameFrom(email), passwordHash: HASH });
    await recordAudit(tx, COMMAND_LINE, { action: "user.created", data: { email, role } });
  });
  return { email, role, password: PASSWORD };
}
