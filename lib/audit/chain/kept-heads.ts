import { z } from "zod";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { followInstallSecret } from "@/lib/base/keyring/claim-database";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { headShape, isSignedBy } from "./heads";
import { signerOf } from "./keys";
import { newestHead } from "./stored-heads";
import type { Head } from "./types";

/** The newest head, to be kept elsewhere. People take the public key from it, so it is never one merely stored. */
export async function signedHead(): Promise<Head> {
  const head = await newestHead(runtime().db);
  if (!head) throw new Refusal("not_found", "The audit chain has no head: no row has been sealed.");
  await followInstallSecret();
  if (!isSignedBy([signerOf(runtime().secret).publicKey], head))
    throw new Refusal("conflict", "The newest head is not signed by this install's key. Verify the audit history.");
  return head;
}

export async function exportHead(actor: Actor): Promise<Head> {
  authorize(actor, "audit.verify");
  return signedHead();
}

const keptHead = z.union([headShape, z.object({ data: headShape }).transform(({ data }) => data)]);

function parseAll(texts: string[]): Head[] | null {
  try {
    return texts.map((text) => keptHead.parse(JSON.parse(text)));
  } catch {
    return null;
  }
}

/** Reads a head or the webhook event that brought it, or several with one on each line. */
export function readKeptHeads(text: string): Head[] {
  const whole = text.trim();
  const heads = parseAll([whole]) ?? parseAll(whole.split(/\s*\n\s*/));
  if (heads) return heads;
  throw new Refusal("invalid_request", "That is not a kept head. Give the JSON as Holdshort wrote it, one to a line.");
}
