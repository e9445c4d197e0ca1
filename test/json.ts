import { parseStored } from "@/lib/base/json/parse";

export const fromPlain = (value) => parseStored(JSON.stringify(value ?? null));
