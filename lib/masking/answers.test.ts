import { expect, test } from "vitest";
import { secretsInAnswer } from "./answers";
import { maskText } from "./mask";
import { MASK as M } from "./types";

test.each([
  ["What is the database password?", "<swordfish>"],
  ["What's the PIN for the door?", "<4921>"],
  ["Please provide the API key.", "<two sample words>"],
  ["I need the root passphrase to go on", "<correct horse battery staple>"],
  ["Which password should I use?", "<swordfish>"],
  ["The login needs a password. What is it?", "<swordfish>"],
  ["Which user needs a password reset?", "sam"],
  ["Password?", "<abc>"],
  ["The token has expired. How do I go on?", "Use <5a3b1e00>, then retry."],
  ["Should I reset the password?", "Go ahead"],
  ["Do I need to rotate the API key?", "Later"],
  ["What should I do about the expired token?", "Wait"],
  ["What is the password policy?", "Twelve characters"],
  ["Which API key should I use?", "The one for staging"],
  ["What token should I buy?", "ETH"],
  ["Do you have the password?", "No."],
  ["Which order?", "5a3b1e00"],
])("%s %s", (question, marked) => {
  const answer = marked.replace(/[<>]/g, "");
  expect(maskText(answer, secretsInAnswer(question, answer))).toBe(marked.replace(/<[^>]*>/g, M));
});
