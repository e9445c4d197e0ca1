// Values with a harmless name that a field beside them gives away, as `"selector": "#password"` does for `text`.

import type { JsonObject } from "@/lib/base/json/value";
import { hintInWords } from "./names";

const CARRIER = /^(?:values?|text|input|keys|content|data|payload|param(?:eter)?s|bind(?:ing)?s|args|variables)$/i;
const NAMES_A_SECRET = /^(?:secret|credential)_?(?:name|id|path|arn)$/i;
const NAMES_A_CONTROL = /selector|^(?:locator|xpath|element|label|placeholder|field)(?:_?(?:id|name))?$/i;
const STATEMENT = /^(?:sql|query|statement)$/i;
const SECRET_COLUMN = /passw(?:or)?d|secret|token|api_?key|identified by/i;
const PLACEHOLDER = String.raw`(?:\?|[$:@]\w|%[s(])`;
const ASSIGNS = new RegExp(
  String.raw`(?:${SECRET_COLUMN.source})\w{0,10}["\x60]?[\s=:]{1,8}(?:\w{1,40}\(){0,3}${PLACEHOLDER}`,
  "i",
);
const INSERTS = new RegExp(String.raw`\(([^()]{1,2000})\)\s{0,8}values\s{0,8}\([^)]{0,200}?${PLACEHOLDER}`, "i");
const LONGEST_SELECTOR = 200;

/** As in `password = $1` or `(name, password) VALUES (?, ?)`. */
const bindsSecret = (statement: string): boolean =>
  ASSIGNS.test(statement) || SECRET_COLUMN.test(INSERTS.exec(statement)?.[1] ?? "");

function pointsToSecret(object: JsonObject): boolean {
  for (const [name, value] of object) {
    if (typeof value !== "string") continue;
    if (NAMES_A_SECRET.test(name)) return true;
    if (NAMES_A_CONTROL.test(name) && hintInWords(value.slice(-LONGEST_SELECTOR))) return true;
    // Where `text` is the statement, `values` has its parameters.
    if ((STATEMENT.test(name) || (name === "text" && object.has("values"))) && bindsSecret(value)) return true;
  }
  return false;
}

/** Tells which of an object's fields the others give away. Most objects have no such field, and are not searched. */
export function givenAwayIn(object: JsonObject): (name: string) => boolean {
  let points: boolean | undefined;
  return (name) => {
    if (object.size < 2 || !CARRIER.test(name)) return false;
    points ??= pointsToSecret(object);
    return points;
  };
}
