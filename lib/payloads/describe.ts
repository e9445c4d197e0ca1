import type { Kind } from "@/db/types";
import type { JsonObject } from "@/lib/base/json/value";
import { kinds } from "./kinds";
import type { CommonFields, Description } from "./kinds/module";

/** The title and the template summary. Give it the masked payload: it quotes what it is given. */
export const describePayload = (kind: Kind, payload: JsonObject, fields?: CommonFields): Description =>
  kinds[kind].describe(payload, fields);
