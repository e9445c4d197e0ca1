/** Cuts text to at most `length` code units, never through an emoji, and shows that it was cut. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** With commas between the thousands, the same on the server and in any browser. */
export const formatCount = (count: number): string => count.toLocaleString("en");

/** A field's name or a fixed value as words: `in_progress` becomes "In progress". */
export const labelOf = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
