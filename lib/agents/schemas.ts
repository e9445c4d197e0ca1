import { z } from "zod";

export const agentName = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9._-]{1,64}$/, "Use 1 to 64 letters, digits, dots, dashes or underscores");

/** A URL cannot hold a part that is only dots. */
export const newAgent = z.strictObject({
  name: agentName.refine((name) => !/^\.\.?$/.test(name), "Use more than dots"),
});
