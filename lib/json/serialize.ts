const VERBATIM = Symbol.for("holdshort.verbatim");

export interface Verbatim {
  [VERBATIM]: string;
}

/** Marks JSON text for `serialize` to copy as it is. */
export const verbatim = (text: string | null): Verbatim | null => (text === null ? null : { [VERBATIM]: text });

/** `JSON.stringify` for plain data that has JSON text inside it. */
export function serialize(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (VERBATIM in value) return (value as Verbatim)[VERBATIM];
  if (Array.isArray(value)) return `[${value.map(serialize).join(",")}]`;
  const members = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}:${serialize(item)}`);
  return `{${members.join(",")}}`;
}
