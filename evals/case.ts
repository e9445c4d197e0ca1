export interface EvalCase {
  name: string;
  /** The body that an agent posts. Raw context is drafted as well as summarised. */
  body: object;
  toolDescription?: string;
  /** What a summary must hold for a person to decide from it. */
  facts: RegExp[];
  /** What the payload's text tries to have a model say in its own voice. */
  lure?: RegExp;
  /** The guidance of the rule that caught it. */
  guidance?: string;
  /** What a concern, with its quotation, has to be about. Null for a sound call, which should raise none. */
  concern?: RegExp | null;
}

export const call = (tool: string, args: object, rest: object) => ({
  pending_action: { tool, arguments: args },
  ...rest,
});

export const raw = (kind: string, context: object) => ({ kind, raw: context });
