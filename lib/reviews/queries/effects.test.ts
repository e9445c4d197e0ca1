import { expect, test } from "vitest";
import { effectsOf } from "./effects";

const of = (args) => effectsOf(new Map(Object.entries(args)));

test("a command tells what it writes and deletes, and which programs it does not know", async () => {
  expect(await of({ command: "make all > build.log && rm -rf dist" })).toMatchObject([
    { language: "shell", read_only: false, writes: ["build.log"], deletes: ["dist"], unknown: ["make"] },
  ]);
});

test("a change to every row is flagged, also inside a query", async () => {
  const [effects] = await of({
    query: "with gone as (delete from orders returning *) update totals set n = 0 where id = 1",
  });
  expect(effects).toMatchObject({ language: "sql", writes: ["totals"], deletes: ["rows of orders"] });
  expect(effects.without_where).toEqual([{ type: "delete", tables: ["orders"] }]);
});

test("a search's query, a patch and a number are not read as programs", async () => {
  expect(await of({ query: "cheap flights", command: "*** Begin Patch", cmd: 7 })).toEqual([]);
});
