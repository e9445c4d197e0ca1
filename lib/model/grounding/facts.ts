import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { CUT } from "@/prompts/prompt";
import type { Moment } from "./dates";
import { mentionsIn, plain } from "./mentions";
import { amountOf, durationOf } from "./numbers";

/** All that a reply may name, gathered from the data that the model was shown. */
export interface Facts {
  /** Every key and value, in lower case. */
  text: string;
  /** In lower case too. */
  ids: Set<string>;
  /** Amounts, lengths of time, and the counts of lists. */
  amounts: Set<string>;
  /** The numbers that end ids, with the letters before them: `8841` has `ord`. */
  numbered: Map<string, Set<string>>;
  /** The amounts that are the number of a step. */
  steps: Set<string>;
  moments: Moment[];
}

const STEP_LIST = /(_steps|_work)$|^steps$/;

function addAmount(facts: Facts, amount: string, label: string, unit: string): void {
  facts.amounts.add(amount).add(durationOf(amount, unit) ?? amount);
  if (/^(cents|pence|minor)$/.test(unit)) facts.amounts.add(amountOf(amount, -2));
  if (/^steps?$/.test(label)) facts.steps.add(amount);
}

/** `key` is the field that holds the text. Its name can say what a bare number is: `step`, `amount_cents`. */
function addText(facts: Facts, text: string, key = ""): void {
  facts.text += `\n${plain(text).toLowerCase()}`;
  const { quantities, ids, moments } = mentionsIn(text);
  const named = key.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
  for (const { amount, label, unit } of quantities) {
    const isStep = !label && /^(current_)?step(_number)?$/.test(named);
    addAmount(facts, amount, isStep ? "step" : label, unit || (named.split("_").at(-1) ?? ""));
  }
  for (const id of ids) {
    facts.ids.add(id.toLowerCase());
    for (const [, letters = "", digits = ""] of id.matchAll(/(?<![a-z\d])([a-z]+)[-_#]?(\d+(?:\.\d+)?)(?![a-z\d])/gi)) {
      const labels = facts.numbered.get(amountOf(digits)) ?? new Set();
      facts.numbered.set(amountOf(digits), labels.add(letters.toLowerCase()));
    }
  }
  for (const moment of moments) {
    facts.moments.push(moment);
    const year = moment.sort === "day" && moment.readings[0]?.[0];
    if (year) facts.amounts.add(amountOf(String(year)));
  }
}

/** A list that was cut gives its true length in its mark. What is left of it is no count of anything. */
const isWholeList = (value: Json): value is Json[] =>
  Array.isArray(value) && !value.some((item) => typeof item === "string" && item.startsWith(CUT));

/** A reply may count a list's items, and those that have one status or have not. */
function addCounts(facts: Facts, items: Json[]): void {
  const byStatus = new Map<Json, number>();
  for (const item of items) {
    const status = isObject(item) && item.get("status");
    if (status) byStatus.set(status, (byStatus.get(status) ?? 0) + 1);
  }
  const parts = [...byStatus.values()].flatMap((count) => [count, items.length - count]);
  for (const count of [items.length, ...parts]) facts.amounts.add(amountOf(String(count)));
}

/** Steps that are listed without numbers may be named by their place, and counted together. */
function addSteps(facts: Facts, object: JsonObject): void {
  let place = 0;
  for (const [key, steps] of object) {
    if (!STEP_LIST.test(key) || !isWholeList(steps)) continue;
    for (const _ of steps) facts.steps.add(amountOf(String(++place)));
    facts.amounts.add(amountOf(String(place)));
  }
}

function add(facts: Facts, value: Json, key: string): void {
  if (typeof value === "string") addText(facts, value, key);
  else if (isNumber(value)) addText(facts, value.digits, key);
  else if (isObject(value)) {
    addSteps(facts, value);
    for (const [name, item] of value) {
      addText(facts, name);
      add(facts, item, name);
    }
  } else if (Array.isArray(value)) {
    if (isWholeList(value)) addCounts(facts, value);
    for (const item of value) add(facts, item, key);
  } else facts.text += `\n${value}`;
  // In running text, 1e3 would be an id.
  if (isNumber(value)) facts.amounts.add(amountOf(value.digits));
}

/** Give it the data after trimming, and never a prompt's own words or example. */
export function factsOf(...shown: Json[]): Facts {
  const facts: Facts = {
    text: "",
    ids: new Set(),
    amounts: new Set(),
    numbered: new Map(),
    steps: new Set(),
    moments: [],
  };
  for (const value of shown) add(facts, value, "");
  return facts;
}
