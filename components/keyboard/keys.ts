export const PALETTE_KEY = "mod+k";

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** A press as commands spell it. On a layout with no Latin letters, a key counts as the letter at its place. */
export function keyOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Press): string {
  const foreign = /^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key) && code.startsWith("Key");
  const name = (foreign ? code.slice(3) : key).toLowerCase();
  // Which signs and digits take Shift differs between layouts.
  const shifted = shiftKey && /^[a-z]/.test(name);
  return [(ctrlKey || metaKey) && "mod", altKey && "alt", shifted && "shift", name].filter(Boolean).join("+");
}

/** Whether the key would type a character. */
export const isSingleKey = (key: string): boolean => key.replace("shift+", "").length === 1;

export function isTyping(target: EventTarget | null): boolean {
  if (!(target instanceof HTMLElement)) return false;
  return target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

/** For `aria-keyshortcuts`. */
export const ariaKeys = (key: string): string =>
  key.startsWith("mod+") ? `${key.replace("mod", "Control")} ${key.replace("mod", "Meta")}` : key;

/** So that what is typed next follows what the field already holds. */
export function focusAtEnd(field: Element): void {
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}
