import { existsSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { type Rotation, rotateInstallSecret } from "@/lib/install/rotate-install-secret";
import { keptSecret, promoteNextSecret } from "@/server/process/data-folder";
import { Failure } from "@/server/process/failure";
import { loadSettings } from "@/server/process/settings";
import { type OutputFlags, withInstall } from "./with-install";

/** The new secret is on disk before the database depends on it, so a crash at any step loses nothing. */
async function rotateGenerated(dataFolder: string): Promise<Rotation> {
  const rotation = await rotateInstallSecret(COMMAND_LINE, keptSecret(dataFolder, "next-secret"));
  promoteNextSecret(dataFolder);
  return rotation;
}

export function rotate(flags: OutputFlags) {
  const { secret, previousSecret, dataFolder } = loadSettings();
  const file = join(dataFolder, "secret");
  if (secret && !previousSecret)
    throw new Failure(
      "First restart every replica with the new secret in HOLDSHORT_SECRET and the old one in HOLDSHORT_PREVIOUS_SECRET. " +
        "Then run this with the same settings.",
    );
  if (!secret && !existsSync(file))
    throw new Failure(`There is no secret in ${dataFolder}. Set HOLDSHORT_DATA_DIR or HOLDSHORT_SECRET.`);

  return withInstall(
    flags,
    () => (secret ? rotateInstallSecret(COMMAND_LINE, secret) : rotateGenerated(dataFolder)),
    ({ rotated, public_key }) =>
      [
        rotated
          ? "The new secret is in force, and everyone must sign in again."
          : "The new secret was in force already.",
        secret ? "Remove HOLDSHORT_PREVIOUS_SECRET from every replica." : `It is in ${file}. Keep a copy elsewhere.`,
        "Make a new backup: the earlier ones restore only with the old secret.",
        `Give your auditors the new public key: ${public_key}`,
      ].join("\n"),
  );
}
