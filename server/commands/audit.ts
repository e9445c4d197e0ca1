import { createReadStream, createWriteStream, readFileSync, renameSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { exportChain } from "@/lib/audit/chain/export";
import { exportHead, readKeptHeads } from "@/lib/audit/chain/kept-heads";
import { PUBLIC_KEY, signerOf } from "@/lib/audit/chain/keys";
import type { Head, Verdict } from "@/lib/audit/chain/types";
import { verifyChain } from "@/lib/audit/chain/verify";
import { verifyFile } from "@/lib/audit/chain/verify-file";
import { decodeStream, decodeText } from "@/lib/base/input/decode-text";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { plural } from "@/lib/base/text";
import { codeOf, Failure, reasonOf } from "@/server/process/failure";
import { type OutputFlags, withInstall } from "./with-install";

interface VerifyFlags extends OutputFlags {
  file?: string;
  publicKey?: string;
  head?: string;
}

const isFileError = (error: unknown) => error instanceof Error && "syscall" in error && !("address" in error);

const cannot = (what: string, error: unknown) =>
  isFileError(error) ? new Failure(`Cannot ${what}: ${reasonOf(error)}.`) : error;

function readHeads(file: string): Head[] {
  try {
    return readKeptHeads(decodeText(readFileSync(file), file));
  } catch (error) {
    throw cannot(`read ${file}`, error);
  }
}

function describe({ ok, rows, head, faults }: Verdict): string {
  if (!ok) return ["The audit history does not verify.", ...faults.map(({ message }) => `- ${message}`)].join("\n");
  if (!head) return "The audit history is empty.";
  return `The audit history is whole: ${plural(rows, "row")}, signed at ${head.signed_at} by ${head.public_key}.`;
}

function judged(verdict: Verdict): Verdict {
  if (!verdict.ok) process.exitCode = 1;
  return verdict;
}

async function verifyOffline(file: string, publicKey: string | undefined, kept: Head[]): Promise<Verdict> {
  const key = publicKey?.trim().toLowerCase() ?? "";
  if (!PUBLIC_KEY.test(key))
    throw new Failure("--file needs --public-key, with the 64 hex digits that `holdshort audit key` prints.");
  try {
    const input = Readable.from(decodeStream(file === "-" ? process.stdin : createReadStream(file), "The file"));
    return await verifyFile(createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY }), key, kept);
  } catch (error) {
    throw cannot(`read ${file}`, error);
  }
}

export async function verify({ file, publicKey, head, json }: VerifyFlags) {
  const kept = head === undefined ? [] : readHeads(head);
  if (file !== undefined) {
    const verdict = judged(await verifyOffline(file, publicKey, kept));
    return console.log(json ? JSON.stringify(verdict) : describe(verdict));
  }
  if (publicKey !== undefined) throw new Failure("--public-key goes with --file. The database is held to the secret.");
  return withInstall(
    { json, sealing: false },
    async ({ stopping }) => judged(await verifyChain(COMMAND_LINE, kept, stopping)),
    describe,
  );
}

/** The file appears only once it is complete. */
async function save(pieces: AsyncIterable<string>, file: string, signal: AbortSignal): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  try {
    await pipeline(pieces, createWriteStream(draft, { mode: 0o600, flush: true }), { signal });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw cannot(`write ${file}`, error);
  }
}

export function exportTo(file: string | undefined, flags: OutputFlags) {
  if (file !== undefined && file !== "-")
    return withInstall(
      flags,
      async ({ stopping }) => {
        await save(await exportChain(COMMAND_LINE), file, stopping);
        return { file, public_key: publicKey() };
      },
      ({ public_key }) => `Wrote ${file}. It verifies against the public key ${public_key}.`,
    );
  return withInstall(
    {},
    async ({ stopping }) => {
      await pipeline(await exportChain(COMMAND_LINE), process.stdout, { end: false, signal: stopping }).catch(
        (error) => {
          if (codeOf(error) !== "EPIPE") throw error;
        },
      );
    },
    () => null,
  );
}

export const head = () => withInstall({}, () => exportHead(COMMAND_LINE), JSON.stringify);

const publicKey = () => signerOf(runtime().secret).publicKey;

export const key = (flags: OutputFlags) =>
  withInstall(
    flags,
    async () => ({ public_key: publicKey() }),
    ({ public_key }) => public_key,
  );
