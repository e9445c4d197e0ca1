import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** Closes every object in the replies, so that a field which the document lacks fails too. */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (typeof schema !== "object" || schema === null) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  return copy.type === "object" && copy.properties ? { additionalProperties: false, ...copy } : copy;
}

/** Gives a function that throws if a reply is not as the document says, and else names its operation. */
export function checkerFor(document) {
  const ajv = addFormats(new Ajv2020({ strict: false, inlineRefs: false, code: { optimize: false } })).addSchema(
    closed(document),
    "api",
  );
  const routes = Object.keys(document.paths).map((path) => ({
    path,
    pattern: new RegExp(`^/api/v1${path.replace(/{\w+}/g, "[^/]+")}$`),
  }));
  return async (method, pathname, response) => {
    const path = routes.find(({ pattern }) => pattern.test(pathname))?.path;
    const operation = document.paths[path]?.[method.toLowerCase()];
    if (!operation) return null;
    const type = response.headers.get("content-type");
    const reply = operation.responses[response.status];
    const fault = (what) => new Error(`${method} ${path} gave ${response.status} ${type}: ${what}`);
    if (!reply?.content[type]) throw fault(`not in the OpenAPI document. ${await response.text()}`);
    if (!/[/+]json$/.test(type)) return operation.operationId;
    const pointer = ["paths", path, method.toLowerCase(), "responses", response.status, "content", type, "schema"];
    const validate = ajv.getSchema(
      `api#/${pointer.map((key) => encodeURIComponent(`${key}`.replaceAll("/", "~1"))).join("/")}`,
    );
    const body = await response.json();
    if (!validate(body)) throw fault(ajv.errorsText(validate.errors));
    if (response.status >= 400 && !reply.description.includes(body.code)) throw fault(`${body.code} is not documented`);
    return operation.operationId;
  };
}
