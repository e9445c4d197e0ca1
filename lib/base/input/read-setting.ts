import { z } from "zod";
import { Refusal } from "@/lib/base/errors";

export type Environment = Record<string, string | undefined>;

export const wholeNumber = (min: number, max: number) =>
  z.string().regex(/^\d+$/).transform(Number).pipe(z.number().min(min).max(max));

export const webAddress = z
  .string()
  .refine((text) => URL.canParse(text))
  .transform((text) => new URL(text))
  .refine((given) => /^https?:$/.test(given.protocol));

export const badSetting = (name: string, rule: string) => new Refusal("invalid_request", `${name} must be ${rule}.`);

/** Empty is the same as unset. The value is never quoted, since it may hold a password. */
export function readSetting<Value>(name: string, text: string | undefined, schema: z.ZodType<Value>, rule: string) {
  if (text === undefined || text === "") return undefined;
  const result = schema.safeParse(text);
  if (!result.success) throw badSetting(name, rule);
  return result.data;
}
