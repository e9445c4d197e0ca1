import { describe, expect, test } from "vitest";
import { preparePolicy } from "./compile";
import { EXAMPLES } from "./examples";
import { readPolicy } from "./read";
import { tryCall } from "./tests";
import { testPolicy } from "./vet";

const vet = async (document) =>
  testPolicy(readPolicy(typeof document === "string" ? document : JSON.stringify(document)));
const faultOf = (document) =>
  vet(document).then(
    () => "none",
    (error) => error.details.errors.map(({ detail }) => detail).join("\n"),
  );
const allowing = (condition, tool = "Bash") => ({
  rules: [{ name: "pass", when: { tool, condition }, effect: "allow" }],
});

async function effectOf(condition, args, at) {
  const policy = await preparePolicy(null, readPolicy(JSON.stringify(allowing(condition))).document);
  return (await tryCall(policy, { agent: "a", tool: "Bash", args, at })).got.effect;
}

test.each(EXAMPLES)("the example $name passes its tests, with no warning", async ({ source }) => {
  const { tests, warnings } = await vet(source);
  expect(tests).toBeGreaterThan(3);
  expect(warnings).toEqual([]);
});

test("a failing test is named with its line, what it got and why", async () => {
  const source = `rules:
  - { name: small, when: { tool: refund, condition: args.amount <= 100 }, effect: allow }
tests:
  - name: negative
    call: { tool: refund, args: { amount: -5 } }
    expect: { effect: review }`;
  await expect(vet(source)).rejects.toMatchObject({
    details: {
      errors: [
        {
          line: 6,
          detail: expect.stringContaining(
            '"negative" expects the effect "review", and gets "allow" from the rule "small"',
          ),
        },
      ],
    },
  });
});

test.each([
  [{ effect: "review", limits: { max: 1, per: "1h" } }, /Only an allow rule/],
  [{ effect: "allow", grants: { for: "1h", calls: 1 } }, /Only a review rule/],
  [{ effect: "review", approvals: 2, grants: { for: "1h", calls: 1 } }, /No grant passes/],
  [{ effect: "review", grants: { for: "8d", calls: 1 } }, /at most 7 days/],
  [{ effect: "allow", limits: { max: 1, per: "1M" } }, /30d for a month, or 1m for a minute/],
  [{ effect: "allow", limits: { max: 1, per: 60 } }, /Give its unit/],
  [{ effect: "allow", limits: { max: 0, per: "1h" } }, /above zero/],
  [{ effect: "allow", limits: { max: 1.5, per: "1h" } }, /whole number/],
  [{ effect: "allow", limits: { max: 5, per: "1h", sum: "amount" } }, /such as args.amount/],
  [{ effect: "allow", when: { tool: "t", condition: "shell(args.c).readonly" } }, /no field "readonly"/],
  [{ effect: "allow", when: { tool: "t", condition: "now.getHours() < 9" } }, /Name the time zone/],
  [{ effect: "allow", when: { tool: "t", condition: 'now.getHours("Paris") < 9' } }, /no time zone "Paris"/],
])("a rule with %j is refused", async (fields, cause) => {
  expect(await faultOf({ rules: [{ name: "r", when: { tool: "t" }, ...fields }] })).toMatch(cause);
});

test.each([
  ['now.getHours("Europe/Paris") == 0 && now.getDate("Europe/Paris") == 1', "2026-03-31T22:30:00Z"],
  ['now.getHours("Europe/Paris") == 3', "2026-03-29T01:00:00Z"],
  ['now.getDayOfWeek("Pacific/Auckland") == 1', "2026-03-29T12:30:00Z"],
  ['now.getMinutes("+05:30") == 30', "2026-03-29T12:00:00Z"],
  ['now < timestamp("2027-01-01T00:00:00Z")', "2026-03-29T12:00:00Z"],
])("%s holds at %s", async (condition, at) => {
  expect(await effectOf(condition, {}, at)).toBe("allow");
  expect(await effectOf(`!(${condition})`, {}, at)).toBe("review");
});

test.each([[undefined], [null], [7], [["ls"]], ["ls 'unclosed"], [""]])(
  "a command of %j is not allowed",
  async (command) => {
    expect(await effectOf("shell(args.command).read_only", { command })).toBe("review");
    expect(await effectOf("sql(args.command).read_only", { command })).toBe("review");
  },
);

test("a list that is not known in full passes no `all`", async () => {
  const condition = 'shell(args.command).paths.all(path, path.startsWith("src/"))';
  expect(await effectOf(condition, { command: "cat src/a" })).toBe("allow");
  expect(await effectOf(condition, { command: "cat src/a $FILE" })).toBe("review");
});

describe("an allow rule that lets any code run is warned of", () => {
  test.each([
    [undefined, /any command of Bash/],
    ['args.command.startsWith("git status")', /follows one that it names/],
    ['shell(args.command).commands.all(each, each.program in ["ls", "python3"])', /python3 -c/],
  ])("%s", async (condition, warning) => {
    expect((await vet(allowing(condition))).warnings).toMatchObject([{ detail: expect.stringMatching(warning) }]);
  });

  test("and no other", async () => {
    expect((await vet(allowing('args.command == "git status"'))).warnings).toEqual([]);
    expect((await vet(allowing(undefined, "get_order"))).warnings).toEqual([]);
  });
});
