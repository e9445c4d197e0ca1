import type { Kind } from "@/db/types";
import type { JsonObject } from "@/lib/json/value";
import { kinds } from "./kinds";
import type { ResumeFacts } from "./reading";

export const resumeFacts = (kind: Kind, payload: JsonObject): ResumeFacts => kinds[kind].resumeFacts(payload);
