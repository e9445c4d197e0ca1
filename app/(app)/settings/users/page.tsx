import type { Metadata } from "next";
import { PasskeyRequirement, Users } from "@/components/settings/users";
import { listUsers } from "@/lib/accounts/list-users";
import { readPasskeyRequirement } from "@/lib/accounts/passkeys/administer";
import { passwordsAreOn } from "@/lib/credentials/password-switch";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage() {
  const admin = await requireUser("install.configure");
  const [users, { required }] = await Promise.all([listUsers(admin), readPasskeyRequirement(admin)]);
  const passwords = passwordsAreOn();
  return (
    <>
      <Users users={users} ownId={admin.id} passwords={passwords} />
      {passwords && <PasskeyRequirement users={users} required={required} />}
    </>
  );
}
