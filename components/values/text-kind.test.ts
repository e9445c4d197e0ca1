import { expect, test } from "vitest";
import { shapesOfSchema } from "./shapes";
import { textKindOf } from "./text-kind";

test.each([
  ["migrationSql", "vacuum", {}, "sql"],
  ["query", "select id from users", {}, "sql"],
  ["input", "-- tidy up\nDELETE FROM users", {}, "sql"],
  ["input", "x", { contentMediaType: "application/sql" }, "sql"],
  ["input", "x", { description: "The shell command to run" }, "shell"],
  ["command", "ls", {}, "shell"],
  ["content", "#!/usr/bin/env bash\nls", {}, "shell"],
  ["content", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b", {}, "patch"],
  ["body", "Dear customer,\nthank you.", {}, "text"],
  ["body", "word ".repeat(50), {}, "text"],
  ["query", "is:open label:bug", {}, null],
  ["title", "Select a plan from the list", {}, null],
  ["command_id", "42", {}, null],
])("%s: %j with the schema %j is %s", (name, text, schema, kind) => {
  expect(textKindOf(text, name, shapesOfSchema(JSON.stringify(schema))[0])).toBe(kind);
});
