import { z } from "zod";
import { ROLES } from "@/db/types";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "./types";

export const email = z
  .string()
  .trim()
  .max(254, { error: "Use at most 254 characters", abort: true })
  .regex(z.regexes.html5Email, "Enter an email address, such as operator@example.com")
  // Last, since the Kelvin sign becomes a plain k, which would make another person's address of it.
  .toLowerCase();

export const password = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH, `Use at most ${MAX_PASSWORD_LENGTH} characters`);

export const name = z
  .string()
  .trim()
  .min(1, "Enter a name")
  .max(100, { error: "Use at most 100 characters", abort: true })
  .regex(/^[^\p{Cc}\u202a-\u202e\u2066-\u2069]*$/u, "Leave out line breaks and control characters");

export const role = z.enum(ROLES, `Choose one of ${ROLES.join(", ")}`);

/** A password that is being checked, and not chosen. */
export const typedPassword = z
  .string()
  .min(1, "Enter your password")
  .max(MAX_PASSWORD_LENGTH, `A password has at most ${MAX_PASSWORD_LENGTH} characters`);
