import { join } from "node:path";
import { fingerprintOf } from "@/lib/base/keyring/claim-database";
import { readSecret, readSecrets } from "@/server/process/data-folder";
import { reasonOf } from "@/server/process/failure";
import type { Settings } from "@/server/process/settings";
import { FIND_THE_SECRET } from "../open-install";
import { type Finding, ok, problem, warning } from "./finding";

/** `fingerprint` is that of the secret which the database is tied to, if it is tied to one. */
export function checkInstallSecret({ secret, previousSecret, dataFolder }: Settings, fingerprint?: string): Finding {
  const check = "secret";
  const source = secret ? "HOLDSHORT_SECRET" : join(dataFolder, "secret");
  let secrets: string[];
  try {
    if (secret) secrets = [secret, previousSecret ?? secret];
    else secrets = readSecret(dataFolder, "secret") ? readSecrets(dataFolder) : [];
  } catch (error) {
    return problem(check, `${reasonOf(error)}.`, "Put the file right, or set HOLDSHORT_SECRET to what it held.");
  }
  if (!fingerprint) return ok(check, "The database is tied to none yet.");
  if (!secrets.length) return problem(check, `${source} is missing.`, FIND_THE_SECRET);
  if (!secrets.map(fingerprintOf).includes(fingerprint)) {
    const fix = "Set HOLDSHORT_SECRET to the one that the other replicas or the last start used.";
    return problem(check, `The one in ${source} is not the database's.`, fix);
  }
  if (!previousSecret) return ok(check, `The database accepts the one in ${source}.`);
  const fix = "Run `holdshort secret rotate` once every replica has both, then remove it.";
  return warning(check, "HOLDSHORT_PREVIOUS_SECRET is set, so a rotation is not finished.", fix);
}
