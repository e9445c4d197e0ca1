import { expect, test } from "vitest";
import { readTypedNumber } from "./typed-number";

test.each([
  ["120 ", "120"],
  ["\u00a0120\r\n", "120"],
  ["\u202a120\u202c", "120"],
  ["+5", "5"],
  ["−5", "-5"],
  [".5", "0.5"],
  ["-.5", "-0.5"],
  ["5.", "5"],
  ["0", "0"],
  ["１２０", "120"],
  ["10.10", "10.10"],
  ["1e-7", "1e-7"],
  ["9007199254740993", "9007199254740993"],
  ["1 200", "1200"],
  ["1'200.50", "1200.50"],
  ["1,200.50", "1200.50"],
  ["1,200,000", "1200000"],
])("%j is read as %s", (typed, digits) => expect(readTypedNumber(typed)).toBe(digits));

test.each([
  "",
  " ",
  ".",
  "-",
  "1,200",
  "1,5",
  "007",
  "1.200,50",
  "1.200.000",
  "12 34",
  "10²",
  "0x10",
  "$5",
  "5%",
  "1e",
  "NaN",
])("%j is not guessed at", (typed) => expect(readTypedNumber(typed)).toBeNull());
