import { isNumber, type Json, membersOf } from "@/lib/base/json/value";

/** A number's significant digits and their scale, so that 10.10 and 1.01e1 look the same. */
function significant(text: string): string {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().replace(/^-/, "").split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "0" : `${digits.slice(0, end)}e${Number(exponent) + digits.length - fraction.length}`;
}

function isRounded(digits: string): boolean {
  const value = Number(digits);
  // Past this, two different whole numbers can be the same double.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
  return significant(digits) !== significant(String(value));
}

/** True if a condition or a schema would see another number than the one that the tool will get. */
export const holdsRoundedNumber = (value: Json): boolean =>
  isNumber(value) ? isRounded(value.digits) : membersOf(value).some(([, member]) => holdsRoundedNumber(member));
