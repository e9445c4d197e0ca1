// The person who decides sees and types values that may be secrets. Unsent text that holds one must not outlast the tab.
import { isJson, withStandIns } from "@/components/editor/source";
import { hintOfName, namesSecret } from "@/lib/masking/names";
import { findPossibleSecrets } from "@/lib/masking/possible-secrets";
import { type Guide, guideOf, parseMarked } from "@/lib/masking/schema-guide";
import { MASK } from "@/lib/masking/types";

export const textMayHoldSecret = (text: string): boolean =>
  findPossibleSecrets(text).some((span) => !text.slice(...span).includes(MASK));

/** Whether anything but a mask stands at or under a field that its name or its schema calls secret. */
function fillsSecretField(root: unknown, rootGuide: Guide | undefined): boolean {
  const places = [{ value: root, guide: rootGuide, secret: false }];
  for (const { value, guide, secret } of places) {
    if (typeof value === "object" && value !== null) {
      for (const [name, item] of Object.entries(value)) {
        const inner = guide?.member(Array.isArray(value) ? Number(name) : name);
        const named = !Array.isArray(value) && namesSecret(hintOfName(name));
        places.push({ value: item, guide: inner, secret: secret || (inner?.mark ?? named) });
      }
    } else if (secret && (typeof value === "number" || (typeof value === "string" && !isBlank(value)))) return true;
  }
  return false;
}

const ONLY_MASK = new RegExp(`^(?:${MASK}(?:#[\\d.]+)?)?$`);
const isBlank = (value: string) => ONLY_MASK.test(value);

function namesSecretField(text: string): boolean {
  const names = new Set(text.match(/"[^"\n]{1,200}"(?=\s*:)/g));
  return [...names].some((name) => namesSecret(hintOfName(name.slice(1, -1))));
}

/** Makes the check for a tool's edited arguments. In text that is not JSON yet, a value may belong to any field. */
export function secretCheckFor(schema: string | null): (text: string) => boolean {
  const marked = parseMarked(schema === null ? [] : [schema]);
  return (text) => {
    if (textMayHoldSecret(text)) return true;
    const guide = guideOf(marked);
    // Most calls have no such field, and parsing megabytes at each key would be felt.
    if (!guide && !namesSecretField(text)) return false;
    const { json } = withStandIns(text);
    return !isJson(json) || fillsSecretField(JSON.parse(json), guide);
  };
}
