/** Stands in for JSON text while `JSON.stringify` runs. It never leaves `serialize`, so no other string can equal it. */
const MARK = `verbatim ${crypto.randomUUID()}`;

/** Set only while `serialize` runs. */
let texts: string[] | undefined;

export interface Verbatim {
  toJSON(): string;
}

/** Marks JSON text for `serialize` to copy as it is. */
export function verbatim(text: string | null): Verbatim | null {
  if (text === null) return null;
  return {
    toJSON() {
      if (!texts) throw new Error("Verbatim JSON must go through `serialize`.");
      texts.push(text);
      return MARK;
    },
  };
}

/** `JSON.stringify` for plain data that has JSON text inside it. */
export function serialize(value: unknown): string {
  const found: string[] = [];
  texts = found;
  try {
    const parts = JSON.stringify(value ?? null).split(`"${MARK}"`);
    return parts.reduce((whole, part, index) => whole + found[index - 1] + part);
  } finally {
    texts = undefined;
  }
}
