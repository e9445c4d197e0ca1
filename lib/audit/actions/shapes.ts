// The shape of each action's data gives it its type, and tells a damaged row from a sound one when it is read.
// Rows never change, so a shape must take all that any release has written: a field that is added later is optional.
import { z } from "zod";
import { LEVELS } from "@/db/types";

export const text = z.string();
export const count = z.number();
export const flag = z.boolean();
export const level = z.enum(LEVELS);
export const passkey = z.object({ id: text, name: text });

/** One of a set of words that may change between releases. */
export const word = <Word extends string>() => z.custom<Word>((value) => typeof value === "string");

/** The events that a table of actions and their shapes describes. */
export type EventOf<Shapes> = {
  [Action in keyof Shapes]: { action: Action; data: z.output<Shapes[Action]> };
}[keyof Shapes];
