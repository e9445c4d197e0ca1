import { createPrivateKey, createPublicKey, hkdfSync, sign, verify } from "node:crypto";
import type { Handover } from "@/db/types";
import { memoize } from "@/lib/base/memoize";

// What DER puts before the 32 bytes of an Ed25519 key (RFC 8410).
const PRIVATE_PREFIX = "302e020100300506032b657004220420";
const PUBLIC_PREFIX = "302a300506032b6570032100";

export const PUBLIC_KEY = /^[0-9a-f]{64}$/;

export interface Signer {
  publicKey: string;
  sign(statement: string[]): string;
}

const bytesOf = (statement: string[]) => Buffer.from(JSON.stringify(statement));

let latest: { secret: string; signer: Signer } | undefined;

/** The private key is never stored: whoever has only the database cannot sign. */
export function signerOf(secret: string): Signer {
  if (latest?.secret === secret) return latest.signer;
  const seed = Buffer.from(hkdfSync("sha256", secret, "", "holdshort audit signing key", 32)).toString("hex");
  const key = createPrivateKey({ key: Buffer.from(PRIVATE_PREFIX + seed, "hex"), format: "der", type: "pkcs8" });
  const signer: Signer = {
    publicKey: createPublicKey(key).export({ format: "der", type: "spki" }).toString("hex").slice(PUBLIC_PREFIX.length),
    sign: (statement) => sign(null, bytesOf(statement), key).toString("hex"),
  };
  latest = { secret, signer };
  return signer;
}

const readPublicKey = memoize(
  (hex) => createPublicKey({ key: Buffer.from(PUBLIC_PREFIX + hex, "hex"), format: "der", type: "spki" }),
  { longest: 64 },
);

export const isSigned = (statement: string[], publicKey: string, signature: string): boolean =>
  PUBLIC_KEY.test(publicKey) &&
  verify(null, bytesOf(statement), readPublicKey(publicKey), Buffer.from(signature, "hex"));

const handoverStatement = (from: string, to: string) => ["holdshort audit handover 1", from, to];

export function signHandover(from: Signer, to: Signer): Handover {
  const statement = handoverStatement(from.publicKey, to.publicKey);
  return {
    from: from.publicKey,
    to: to.publicKey,
    from_signature: from.sign(statement),
    to_signature: to.sign(statement),
  };
}

/** The trusted key, with those that it vouches for as its forerunners and successors. Oldest first. */
export function vouchedKeys(trusted: string, handovers: Handover[]): string[] {
  const keys = [trusted];
  for (const { from, to, from_signature } of handovers)
    if (from === keys.at(-1) && isSigned(handoverStatement(from, to), from, from_signature)) keys.push(to);
  for (const { from, to, to_signature } of handovers.toReversed())
    if (to === keys[0] && isSigned(handoverStatement(from, to), to, to_signature)) keys.unshift(from);
  return keys;
}
