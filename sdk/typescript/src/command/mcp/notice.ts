import { isRecord } from "../../json.js";
import type { Continuation } from "../../types.js";
import { isEdited } from "../../verdict.js";
import type { Message } from "./lines.js";

// How the model learns of an edit or a note. Some hosts give it only `content`, and others only `structuredContent`.

const FIELD = "holdshort_notice";
const FIELD_SCHEMA = { type: "string", description: "What a reviewer changed in this call, or said about it." };

/** With any of these, listing one more property may not be enough to permit it. */
const INDIRECT =
  /^(\$ref|\$dynamicRef|allOf|anyOf|oneOf|not|if|enum|const|depend.*|maxProperties|propertyNames|patternProperties)$/;

export const textBlock = (text: string) => ({ type: "text", text });

export const hasNotice = ({ review }: Continuation): boolean =>
  isEdited(review) || Boolean(review.decision?.note || review.decision?.context);

function resultWithNotice(result: Message, notice: string): Message {
  const { content, structuredContent: data } = result;
  const fields = isRecord(data) && !(FIELD in data) ? data : { result: data };
  return {
    ...result,
    content: [...(Array.isArray(content) ? content : []), textBlock(notice)],
    structuredContent: data === undefined ? undefined : { [FIELD]: notice, ...fields },
  };
}

/** Adds the notice to the `result` or `error` of a reply, or of a task that has ended. */
export function withNotice(ending: Message, notice: string): Message {
  const { result, error } = ending;
  if (isRecord(error)) return { ...ending, error: { ...error, message: `${error.message}\n${notice}` } };
  return isRecord(result) ? { ...ending, result: resultWithNotice(result, notice) } : ending;
}

/** A schema that has moved to `place`, with its references to its own parts corrected. */
function movedTo(place: string, schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map((item) => movedTo(place, item));
  if (!isRecord(schema) || typeof schema.$id === "string") return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) => [
      key,
      key === "$ref" && typeof value === "string" ? value.replace(/^#(?=\/|$)/, place) : movedTo(place, value),
    ]),
  );
}

function schemaWithNotice(schema: Message): Message {
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const isObject = schema.type === "object";
  if (isObject && !(FIELD in properties) && !Object.keys(schema).some((keyword) => INDIRECT.test(keyword)))
    return { ...schema, properties: { ...properties, [FIELD]: FIELD_SCHEMA } };
  const { $schema, $id, ...own } = schema;
  const noticed = { type: "object", properties: { [FIELD]: FIELD_SCHEMA }, required: [FIELD] };
  return { $schema, $id, type: isObject ? "object" : undefined, anyOf: [movedTo("#/anyOf/0", own), noticed] };
}

/** Clients check `structuredContent` against the listed `outputSchema`, so that has to permit the notice. */
export function permitNotices(reply: Message): Message {
  const { result } = reply;
  if (!isRecord(result) || !Array.isArray(result.tools)) return reply;
  const tools = result.tools.map((tool: unknown) =>
    isRecord(tool) && isRecord(tool.outputSchema)
      ? { ...tool, outputSchema: schemaWithNotice(tool.outputSchema) }
      : tool,
  );
  return { ...reply, result: { ...result, tools } };
}
