import type { JsonText, Level } from "@/db/types";
import { dataBlock, GROUND_RULES, guidanceBlock, type ModelPrompt } from "./prompt";

export interface DraftPromptInput {
  risk: Level;
  /** The facts that the agent posted. */
  record: JsonText;
  guidance: string | null;
}

interface Wording<Reply> {
  name: string;
  version: number;
  situation: string;
  fields: Record<Exclude<keyof Reply, "priority">, string>;
  example: { record: object; reply: Reply };
}

export interface DraftPrompt<Reply> extends ModelPrompt<DraftPromptInput> {
  example: Wording<Reply>["example"];
}

/** The frame that the drafting prompts share. A change to its wording raises the version of each. */
export function draftPrompt<Reply>({ name, version, situation, fields, example }: Wording<Reply>): DraftPrompt<Reply> {
  const priority = 'what waiting costs: "low", "medium", "high" (people are held up) or "critical" (harm is growing)';
  return {
    name,
    version,
    example,
    system: [
      `${situation} You write the prose of its handoff to a person. The facts are copied over for you.`,
      "Reply with one JSON object and nothing else, in short, plain sentences:",
      Object.entries({ ...fields, priority })
        .map(([field, meaning]) => `"${field}": ${meaning}`)
        .join("\n"),
      GROUND_RULES,
      "An example from other work. Take its form, and none of its facts:",
      `${dataBlock("example", JSON.stringify(example.record))}\n${JSON.stringify(example.reply)}`,
    ].join("\n\n"),
    fill: ({ risk, record, guidance }) =>
      [
        `The risk is ${risk}.${risk === "high" || risk === "critical" ? " Say what a person must verify before work goes on." : ""}`,
        guidanceBlock(
          "The team's guidance. Follow it, and take the form of its examples but none of their facts:",
          guidance,
        ),
        dataBlock("record", record),
        "Write the JSON object for this record.",
      ]
        .filter(Boolean)
        .join("\n\n"),
  };
}
