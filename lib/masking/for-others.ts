// Whatever leaves Holdshort or outlasts a review is read by people and programs that decide nothing. So whatever may
// be a secret is hidden, though that hides some harmless values too.

import { isSetting, looksGenerated } from "./looks";
import { hintOfName, namesSecret } from "./names";
import { givenAwayIn } from "./neighbours";
import { findPossibleSecrets } from "./possible-secrets";
import type { Aim, Hint, Place } from "./types";

function hintAt({ name, mark, within }: Place): Hint {
  if (mark !== undefined) return mark ? "key" : "public";
  if (namesSecret(within) || name === "") return within;
  return hintOfName(name);
}

function hides(value: string, hint: Hint): boolean {
  if (hint === "faint")
    return /^[\w+/=%.~-]{16,4096}$/.test(value) && looksGenerated(value) && !/\.[a-z]{2,4}$/.test(value);
  // A setting or a currency is no token, but any word may be somebody's password.
  return hint === "likely" || hint === "possible"
    ? !isSetting(value) && !/^[A-Z]{2,5}$/.test(value)
    : namesSecret(hint);
}

export const FOR_OTHERS: Aim = {
  hintAt,
  hides,
  givenAwayIn,
  find: (text, hint) => findPossibleSecrets(text, { random: hint !== "id" && hint !== "public" }),
  findInCommand: (command) => findPossibleSecrets(command, { random: false }),
};
