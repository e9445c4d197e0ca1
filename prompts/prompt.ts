/** A prompt is text made from typed input. Raise `version` whenever its wording changes. */
export interface Prompt<Input> {
  name: string;
  version: number;
  fill(input: Input): string;
}

/** Wraps JSON text as data. `<` is escaped, which JSON allows, so nothing inside can close the tag. */
export const dataBlock = (tag: string, json: string): string =>
  `<${tag}>\n${json.replaceAll("<", "\\u003c")}\n</${tag}>`;
