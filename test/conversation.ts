// Messages in OpenAI's format.
export const user = (content) => ({ role: "user", content });
export const agent = (content) => ({ role: "assistant", content });

/** A call and its result. */
export const lookUp = (name, args, result) => [
  {
    role: "assistant",
    tool_calls: [{ id: "c", type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: "c", content: typeof result === "string" ? result : JSON.stringify(result) },
];
