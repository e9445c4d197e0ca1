import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Failure, reasonOf } from "./failure";

function inFolder<Result>(folder: string, work: () => Result): Result {
  try {
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, ".gitignore"), "*\n");
    return work();
  } catch (error) {
    throw new Failure(`Cannot use the data folder ${folder} (HOLDSHORT_DATA_DIR): ${reasonOf(error)}.`);
  }
}

type SecretName = "secret" | "next-secret" | "postgres-password";

/** Undefined if there is no such file. One that is empty or cannot be read is a failure. */
export function readSecret(folder: string, name: SecretName): string | undefined {
  const file = join(folder, name);
  let value: string;
  try {
    value = readFileSync(file, "utf8").trim();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new Failure(`Cannot read ${file}: ${reasonOf(error)}.`);
  }
  if (!value) throw new Failure(`${file} is empty. Restore it from a copy.`);
  return value;
}

/** For a secret that something depends on already, so that a new one would be of no use. */
export function requireSecret(folder: string, name: SecretName, advice = "Restore it from a copy."): string {
  const value = readSecret(folder, name);
  if (!value) throw new Failure(`${join(folder, name)} is missing. ${advice}`);
  return value;
}

/** A random value that is made once and kept. Processes that race to make it all get the same one. */
export function keptSecret(folder: string, name: SecretName): string {
  const file = join(folder, name);
  inFolder(folder, () => {
    if (existsSync(file)) return;
    const draft = `${file}.${process.pid}`;
    try {
      writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    } finally {
      rmSync(draft, { force: true });
    }
  });
  return requireSecret(folder, name);
}

/** The generated secret and, during a rotation, the next. In this order, neither is missed as one replaces the other. */
export function readSecrets(folder: string): string[] {
  return ["next-secret", "secret"].flatMap((name) => {
    try {
      return readFileSync(join(folder, name), "utf8").trim();
    } catch (error) {
      if (codeOf(error) === "ENOENT") return [];
      throw error;
    }
  });
}

export function promoteNextSecret(folder: string): void {
  inFolder(folder, () => renameSync(join(folder, "next-secret"), join(folder, "secret")));
}

/** What one run leaves for the next: the address last served on, and the embedded PostgreSQL's port. */
type Note = "address" | "postgres-port";

export function readNote(folder: string, name: Note): string | undefined {
  const file = join(folder, name);
  return existsSync(file) ? inFolder(folder, () => readFileSync(file, "utf8").trim() || undefined) : undefined;
}

/** A note that has not changed is left alone, since the disk may be full. */
export function writeNote(folder: string, name: Note, text: string): void {
  if (readNote(folder, name) === text) return;
  inFolder(folder, () => writeFileSync(join(folder, name), `${text}\n`));
}
