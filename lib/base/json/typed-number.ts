/** Spaces and the invisible marks that come along when a number is copied from a spreadsheet or a web page. */
const AROUND = /^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$/gu;
const FULL_WIDTH = /[＋－．０-９]/g;
/** Leading zeros are refused: 007 may be an ID, and 05 a slip for 0.5. */
const PLAIN = /^(?<sign>[-+]?)(?=\.?\d)(?<whole>0|[1-9]\d*)?(?:\.(?<fraction>\d*))?(?<exponent>[eE][-+]?\d+)?$/;

/** Thousands that can be read in only one way. A lone comma may be a decimal mark, so 1,200 is not among them. */
const GROUPED = [
  /^[-+]?[1-9]\d{0,2}(?:[ \u00a0\u2009\u202f'’]\d{3})+(?:\.\d*)?$/,
  /^[-+]?[1-9]\d{0,2}(?:,\d{3})+\.\d+$/,
  /^[-+]?[1-9]\d{0,2}(?:,\d{3}){2,}$/,
];

/** The number that a person typed or pasted, as JSON and with every digit kept. Null if there is any doubt. */
export function readTypedNumber(typed: string): string | null {
  const text = typed
    .replace(AROUND, "")
    .replace(FULL_WIDTH, (character) => character.normalize("NFKC"))
    .replace(/^−/, "-");
  const ungrouped = GROUPED.some((pattern) => pattern.test(text)) ? text.replace(/[^-+.\d]/g, "") : text;
  const parts = PLAIN.exec(ungrouped)?.groups;
  if (!parts) return null;
  const { sign, whole = "0", fraction, exponent = "" } = parts;
  return `${sign === "-" ? "-" : ""}${whole}${fraction ? `.${fraction}` : ""}${exponent}`;
}

/** For `z.preprocess`: text that is a number becomes one, and anything else is left for the schema to refuse. */
export function asTypedNumber(value: unknown): unknown {
  const digits = typeof value === "string" ? readTypedNumber(value) : null;
  return digits === null ? value : Number(digits);
}
