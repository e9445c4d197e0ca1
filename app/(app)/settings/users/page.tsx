import type { Metadata } from "next";
import { Users } from "@/components/settings/users";
import { listUsers } from "@/lib/accounts/list-users";
import { passwordsAreOn } from "@/lib/credentials/password-switch";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage() {
  const admin = await requireUser("install.configure");
  return <Users users={await listUsers(admin)} ownId={admin.id} passwords={passwordsAreOn()} />;
}
