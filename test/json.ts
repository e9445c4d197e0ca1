import { parseStored } from "@/lib/json/parse";

export const fromPlain = (value) => parseStored(JSON.stringify(value ?? null));
