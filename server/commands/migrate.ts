import { plural } from "@/lib/base/text";
import { type OutputFlags, withInstall } from "./with-install";

export const migrate = (flags: OutputFlags) =>
  withInstall(
    flags,
    async ({ migrationsApplied }) => ({ applied: migrationsApplied }),
    ({ applied }) => (applied === 0 ? "The database is up to date." : `Applied ${plural(applied, "migration")}.`),
  );
