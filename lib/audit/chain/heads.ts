import { z } from "zod";
import { isSigned, PUBLIC_KEY, type Signer } from "./keys";
import type { Head } from "./types";

/** Each block of this many positions has one head: at its last position, or at the end of the chain. */
export const BLOCK = 1000;
export const blockOf = (position: number): number => Math.ceil(position / BLOCK);

export const headShape = z.object({
  position: z.int().min(0),
  hash: z.string(),
  settled_id: z.int(),
  signed_at: z.string(),
  public_key: z.string().regex(PUBLIC_KEY),
  signature: z.string(),
}) satisfies z.ZodType<Head>;

type Claim = Pick<Head, "position" | "hash" | "settled_id">;

const statementOf = ({ position, hash, settled_id, signed_at }: Claim & { signed_at: string }) => [
  "holdshort audit head 1",
  String(position),
  hash,
  String(settled_id),
  signed_at,
];

export function signHead(signer: Signer, { position, hash, settled_id }: Claim): Head {
  const claim = { position, hash, settled_id, signed_at: new Date().toISOString() };
  return { ...claim, public_key: signer.publicKey, signature: signer.sign(statementOf(claim)) };
}

export const isSignedBy = (keys: string[], head: Head): boolean =>
  keys.includes(head.public_key) && isSigned(statementOf(head), head.public_key, head.signature);
