import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { memoize } from "@/lib/base/memoize";
import { runtime } from "@/lib/base/runtime";
import { knownSecrets } from "./install-secrets";

const CIPHER = "aes-256-gcm";
const VERSION = "v1.";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const key = memoize((secret) => Buffer.from(hkdfSync("sha256", secret, "", "holdshort secrets at rest", 32)), {
  longest: 1000,
});

/** `owner` names what holds the text. The result opens for no other, so it cannot be moved to another row. */
export function encrypt(text: string, owner: string, secret = runtime().secret): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key(secret), nonce).setAAD(Buffer.from(owner));
  const sealed = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  return VERSION + sealed.toString("base64url");
}

function open(sealed: Buffer, owner: string, secret: string): string {
  const decipher = createDecipheriv(CIPHER, key(secret), sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
    .setAAD(Buffer.from(owner))
    .setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

/** Throws if the text was changed, or was encrypted for another owner or install. */
export function decrypt(stored: string, owner: string): string {
  const sealed = Buffer.from(stored.slice(VERSION.length), "base64url");
  for (const secret of knownSecrets()) {
    try {
      return open(sealed, owner, secret);
    } catch {
      // It may be from the other side of a rotation.
    }
  }
  throw new Error("No secret that this process has opens the stored text.");
}
