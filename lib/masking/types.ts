import { MASK } from "@/db/types";
import type { Json, JsonObject } from "@/lib/base/json/value";

export { MASK };

export type Span = [start: number, end: number];

export interface Findings {
  /** Pointers to the values that were masked in whole or in part. A very long list is cut; the masking never is. */
  paths: string[];
  /** The hidden values that are long enough to look for elsewhere. Never store or show them. */
  secrets: string[];
}

export interface MaskOptions {
  /** JSON Schemas of the value. */
  schemas?: Json[];
  /** Secrets found elsewhere. */
  known?: string[];
}

/** The schemas that describe a call's arguments, by where they came from. */
export interface Marks {
  registered?: Json[];
  posted?: Json[];
}

/** What its name, or a schema, says of a value. */
export type Hint =
  /** A password or a passphrase. */
  | "password"
  /** A secret number. */
  | "pin"
  /** A key that a service issued. */
  | "key"
  /** Usually a secret, but also a word for other things, as `token` is for a currency. */
  | "likely"
  /** Usually something else, as `from_token` and `row_key` are. */
  | "possible"
  /** For the decider: a password unless it is made of words, as `pass` may also be a stage and `pwd` a directory. */
  | "doubtful"
  /** For the decider: only the posted schema calls it a secret. */
  | "claimed"
  /** A secret only if it looks like one, as under `key` or `signature`. */
  | "faint"
  /** An identifier or a digest, which looks random and is no secret. */
  | "id"
  /** A schema says that it is no secret. */
  | "public"
  | "none";

/** Where a value stands. */
export interface Place {
  name: string;
  /** `beside` is for the second of `["--token", "…"]`. */
  namedBy: "field" | "beside";
  /** A schema's `x-secret`, or the like. */
  mark: boolean | undefined;
  /** Whether the tool's registered schema marks it as a secret, and not only the one that came with the call. */
  isRegistered?: boolean;
  /** The hint of the object or the list that holds it. */
  within: Hint;
}

/** Whom a mask is for, as the judgements that differ between readers. */
export interface Aim {
  hintAt(place: Place): Hint;
  /** Whether a string, or the digits of a number, is hidden as a whole. */
  hides(value: string, hint: Hint, isNumber: boolean): boolean;
  /** Where a text holds secrets, in no order. Spans may overlap. */
  find(text: string, hint: Hint): Span[];
  /** The same for a command that came as a list of words, of which each that holds a secret is hidden. */
  findInCommand?(command: string): Span[];
  /** Which fields of an object hold a secret, to judge by the fields beside them. */
  givenAwayIn?(object: JsonObject): (name: string) => boolean;
}
