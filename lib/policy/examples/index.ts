import { CODING_AGENT } from "./coding-agent";
import { DATABASE } from "./database";
import { SUPPORT } from "./support";

export const EXAMPLES = [
  {
    name: "coding-agent",
    title: "Coding agents",
    summary: "Reads pass, except those of keys. Edits and test runs can be granted.",
    source: CODING_AGENT,
  },
  {
    name: "support",
    title: "Customer support",
    summary: "Small refunds pass within a budget. Large ones go to a manager.",
    source: SUPPORT,
  },
  {
    name: "database",
    title: "A database",
    summary: "Plain queries pass. A change to a whole table needs a manager.",
    source: DATABASE,
  },
];
