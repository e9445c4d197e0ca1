import { giveWay, inTurns } from "@/lib/base/give-way";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { Json } from "@/lib/base/json/value";
import { FOR_DECIDER } from "./for-decider";
import { FOR_OTHERS } from "./for-others";
import { Masker } from "./masker";
import { findPossibleSecrets } from "./possible-secrets";
import { recalling } from "./recall";
import { type Guide, guideOf } from "./schema-guide";
import { type Aim, type Findings, MASK, type Marks, type MaskOptions } from "./types";

export type Masked = Findings & { value: Json };

function maskOnce(aim: Aim, value: Json, guide: Guide | undefined, known?: string[]): Masked {
  const masker = new Masker(aim, known);
  return { value: masker.value(value, "none", guide), ...masker.findings };
}

/** Finds the secrets, and returns the second pass, which also hides their repeats. */
function firstPass(value: Json, { schemas = [], known = [] }: MaskOptions): () => Masked {
  const aim = recalling(FOR_OTHERS);
  const first = maskOnce(aim(), value, guideOf(schemas), known);
  return () => (first.secrets.length ? maskOnce(aim(), value, guideOf(schemas), [...known, ...first.secrets]) : first);
}

/** For all that leaves or lasts: hides whatever may be a secret, and every repeat of it. */
export const maskJson = (value: Json, options: MaskOptions = {}): Masked => firstPass(value, options)();

/** The same while serving: other requests get in before each pass over a value of this length. */
export const maskJsonInTurns = (length: number, value: Json, options: MaskOptions = {}): Promise<Masked> =>
  inTurns(length, () => firstPass(value, options));

/** A random word is hidden by its own look wherever it stands, so only names and context count here. */
const BY_NAME: Aim = { ...FOR_OTHERS, find: (text) => findPossibleSecrets(text, { random: false }) };

/** The secrets in a value that is never shown, to hide them where something else repeats them. */
export const secretsIn = (value: Json): string[] => maskOnce(BY_NAME, value, undefined).secrets;

/** The same as `maskJsonInTurns` for JSON as it is stored. */
export async function maskJsonText(json: string | null, known: string[]): Promise<string | null> {
  if (!json) return json;
  await giveWay(json.length);
  const { value } = await maskJsonInTurns(json.length, parseStored(json), { known });
  await giveWay(json.length);
  return stringifyJson(value);
}

/** The same for one text. One that is itself a known secret is hidden however short it is. */
export function maskText(text: string, known?: string[]): string {
  if (known?.includes(text)) return MASK;
  const { value } = maskJson(text, { known });
  return typeof value === "string" ? value : text;
}

/** The same for an id, which may look random. */
export const maskId = (id: string): string => new Masker(FOR_OTHERS).text(id, "id");

/**
 * For the person who decides: hides only what is surely a password or a key. Repeats stay in view, or an agent could
 * hide any argument by also sending it as a password.
 */
export const maskForDecider = (value: Json, { posted = [], registered }: Marks = {}): Masked =>
  maskOnce(FOR_DECIDER, value, guideOf(posted, registered));

/** The same for a text outside the call, where repeats of the `known` secrets are hidden. */
export const maskTextForDecider = (text: string, known?: string[]): string => new Masker(FOR_DECIDER, known).text(text);
