"use client";

import { useState } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";

const installWithNpm = (flag = "") =>
  [
    "npm --prefix path/to/holdshort/sdk/typescript install",
    `npm install ${flag}"./$(npm pack --silent path/to/holdshort/sdk/typescript)"`,
  ].join("\n");

const adapter = (path: string, use: string) => `import { withReview } from "@holdshort/sdk/${path}";\n\n${use}`;

const CLIENTS = [
  {
    name: "TypeScript",
    install: installWithNpm(),
    code: `import { guard } from "@holdshort/sdk";

const refund = guard({ name: "issue_refund", run: (args) => console.log(args) });
await refund({ order: "sample-1042", amount: 49.5 });`,
    page: "typescript",
  },
  {
    name: "Python",
    install: "pip install path/to/holdshort/sdk/python",
    code: `from holdshort import Holdshort

@Holdshort().guard
def issue_refund(order: str, amount: float) -> None: print(order, amount)

issue_refund("sample-1042", 49.5)`,
    page: "python",
  },
  {
    name: "Vercel AI SDK",
    install: installWithNpm(),
    code: adapter("ai", "await generateText({ model, prompt, tools: withReview(tools, { runId }) });"),
    page: "ai-sdk",
  },
  {
    name: "LangChain and LangGraph",
    install: installWithNpm(),
    code: adapter("langchain", "const agent = createAgent({ model, tools: withReview(tools) });"),
    page: "langchain",
  },
  {
    name: "OpenAI Agents",
    install: installWithNpm(),
    code: adapter(
      "openai-agents",
      'const agent = new Agent({ name: "Support", tools: withReview(tools, { runId }) });',
    ),
    page: "openai-agents",
  },
  {
    name: "An MCP server",
    install: installWithNpm("--global "),
    code: "holdshort-agent mcp -- YOUR_SERVER_COMMAND",
    page: "mcp",
  },
  {
    name: "Claude Code",
    install: installWithNpm("--global "),
    code: `{ "hooks": {
  "PreToolUse": [{ "matcher": "*", "hooks": [
    { "type": "command", "command": "holdshort-agent claude-hook --timeout 600 || exit 2", "timeout": 600 }] }],
  "PostToolUse": [{ "matcher": "*", "hooks": [{ "type": "command", "command": "holdshort-agent claude-hook" }] }],
  "PostToolUseFailure": [{ "matcher": "*", "hooks": [{ "type": "command", "command": "holdshort-agent claude-hook" }] }]
} }`,
    page: "claude-code",
  },
];

/** The first-use guide's other way in: a real agent in place of the sample request. */
export function ClientSnippets({ agentKey }: { agentKey: string }) {
  const [chosen, setChosen] = useState("");
  const client = CLIENTS.find(({ name }) => name === chosen);
  return (
    <div className="space-y-2.5">
      <Field label="Or connect your own agent" className="max-w-64">
        <Select value={chosen} onChange={(event) => setChosen(event.target.value)}>
          <option value="">Choose what it runs on</option>
          {CLIENTS.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      {client && (
        <>
          <CodeBlock
            code={`${client.install}\nexport HOLDSHORT_URL=${location.origin}\nexport HOLDSHORT_API_KEY=${agentKey}`}
            copyLabel="Copy the setup"
          />
          <CodeBlock code={client.code} copyLabel="Copy the snippet" />
          <p className="text-muted">
            Give each agent a key of its own, since a key has one list of tools. The rest is in{" "}
            <code>docs/{client.page}.md</code>, in Holdshort's folder.
          </p>
        </>
      )}
    </div>
  );
}
