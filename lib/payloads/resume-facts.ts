import type { Kind } from "@/db/types";
import type { JsonObject } from "@/lib/base/json/value";
import type { ResumeFacts } from "@/lib/payloads/kinds/reading";
import { kinds } from "./kinds";

export const resumeFacts = (kind: Kind, payload: JsonObject): ResumeFacts => kinds[kind].resumeFacts(payload);
