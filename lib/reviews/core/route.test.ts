// However an agent spoils an argument or adds to its payload, the route is no looser than one that the call might have had.
import fc from "fast-check";
import { expect, test } from "vitest";
import { LEVELS } from "@/db/types";
import { readPayload } from "@/lib/payloads/read-payload";
import { compilePolicy } from "@/lib/policy/compile";
import { readPolicy } from "@/lib/policy/read";
import { call } from "@/test/client";
import { withRuntime } from "@/test/database";
import { fuzz } from "@/test/fuzz";
import { callOf } from "./reroute";
import { askedBy, routeReview } from "./route";

withRuntime();

const SOUND = { amount: [5, 42, 500, 90000], env: ["dev", "prod"], force: [true, false], tags: [["a"], ["a", "pii"]] };

const onArguments = fc.constantFrom(
  "args.amount <= 100",
  "args.amount > 1000",
  "args.amount == 42",
  "args.amount != 5",
  "args.amount in [5, 42]",
  'args.env == "prod"',
  'args.env != "prod"',
  '!(args.env in ["prod"])',
  'args.env.startsWith("pr")',
  "args.force",
  "args.force == false",
  '"pii" in args.tags',
  'args.tags.all(tag, tag != "pii")',
  'args.tags == ["a"]',
  "size(args.tags) <= 1",
  "args.tags.size() > 1",
  "size(args.env) < 4",
  "size(args.tags + args.tags) > 2",
  "size(args.force ? args.tags : []) > 1",
  '(size(args.env) > 3 && args.env.startsWith("p"))',
  '(size(args.tags) > 1 && args.tags[0] == "a")',
  '(args.tags.exists(tag, tag == "pii") && args.tags[0] == "a")',
  "args.tags.exists(tag, size(tag) > 1)",
  'args.tags[0] != "a"',
  '"pii" in args.tags + ["b"]',
  'args.tags.join(",") == "a"',
  'args.env + "-eu" != "prod-eu"',
  "args.amount + 1.0 > 100.0",
  'string(args.amount) == "42"',
  '"%s".format([args.amount]) == "42"',
  "int(args.amount) <= 100",
  "double(args.amount) > 1000.0",
);
const condition = fc.oneof(
  onArguments,
  fc.tuple(onArguments, fc.constantFrom("&&", "||"), onArguments).map((parts) => parts.join(" ")),
);
const onClaims = fc.constantFrom("has(payload.ticket)", 'priority == "low"', 'priority != "critical"');

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const level = fc.constantFrom(...LEVELS);
const when = some({
  condition: fc.oneof(condition, condition, onClaims),
  priority: fc.subarray([...LEVELS], { minLength: 1 }),
});
const settings = some({
  queue: fc.constantFrom("support", "finance", "default"),
  approvals: fc.integer({ min: 1, max: 3 }),
  risk: level,
  deadline: fc.constantFrom("1h", "2h"),
  valid_for: fc.constantFrom("1h", "2h"),
});
const rule = fc.oneof(
  fc.record({ effect: fc.constant("allow"), when: some({ condition }) }),
  fc.record({ effect: fc.constant("deny"), when }),
  { weight: 3, arbitrary: fc.tuple(when, settings).map(([when, rest]) => ({ effect: "review", when, ...rest })) },
);
const policy = fc.array(rule, { minLength: 1, maxLength: 5 }).map((rules) => ({
  queues: [{ name: "support" }, { name: "finance" }],
  rules: rules.map((each, index) => ({ name: `rule ${index}`, ...each })),
}));
const args = fc.record(Object.fromEntries(Object.entries(SOUND).map(([name, all]) => [name, fc.constantFrom(...all)])));
const scene = fc.record({ policy, args, toolRisk: fc.option(level, { freq: 2 }) });

function routerFor({ policy, toolRisk }) {
  const compiled = compilePolicy(1, readPolicy(JSON.stringify(policy)).document);
  return (args, rest, schema = null, registered = null) => {
    const reading = readPayload(Buffer.from(JSON.stringify(call("pay", args, rest))));
    const asked = askedBy(reading.envelope, toolRisk, compiled);
    const posted = {
      agent: "a",
      tool: "pay",
      asked,
      call: callOf(reading.action.arguments, registered && { inputSchema: registered }, schema),
      secrets: [],
    };
    return routeReview(compiled, { ...reading, ...posted }).route;
  };
}

function expectNoLooser(route, other) {
  const [effect, otherEffect] = [route.routing.effect, other.routing.effect];
  if (effect === "deny" || otherEffect === "allow") return;
  expect(effect).toBe("review");
  // A deny rule that cannot tell leaves the call to a person, who is told of it.
  if (otherEffect === "deny") return expect(route.routing.unchecked).toContain(other.routing.rule);
  if (other.queue !== "default") expect([other.queue, "managers"]).toContain(route.queue);
  if (other.requiresConfirmation) expect(LEVELS.indexOf(route.risk)).toBeLessThanOrEqual(LEVELS.indexOf(other.risk));
  expect(route.approvalsNeeded).toBeGreaterThanOrEqual(other.approvalsNeeded);
  expect(route.timeoutMs).toBeLessThanOrEqual(other.timeoutMs);
  expect(route.validForMs).toBeLessThanOrEqual(other.validForMs);
}

const spoilings = {
  "left out": () => undefined,
  "as null": () => null,
  "as text or a number": (value) => (typeof value === "string" ? 1 : JSON.stringify(value)),
  "in a list": (value) => [value],
  "in an object": (value) => ({ value }),
};
const outcomes = ["allow", "review", "deny"];

fuzz(
  "an argument that is left out or of another type gets no looser a route than it had",
  {
    inputs: fc.tuple(scene, fc.constantFrom(...Object.keys(SOUND)), fc.constantFrom(...Object.keys(spoilings))),
    runs: 1000,
    outcomes: [...outcomes, "unchecked"],
  },
  ([scene, name, how]) => {
    const route = routerFor(scene);
    // A list in a list is still a list, and has a size of its own.
    fc.pre(name !== "tags" || how !== "in a list" || !JSON.stringify(scene.policy).includes("size(args.tags) > 1 &&"));
    const spoilt = route({ ...scene.args, [name]: spoilings[how](scene.args[name]) });
    expectNoLooser(spoilt, route(scene.args));
    if (how === "left out") {
      const { [name]: sent, ...others } = scene.args;
      const schema = JSON.stringify({ properties: { [name]: { default: sent } }, additionalProperties: true });
      const withPostedDefault = route(others, {}, schema);
      for (const value of SOUND[name]) {
        for (const each of [spoilt, withPostedDefault]) expectNoLooser(each, route({ ...scene.args, [name]: value }));
      }
    }
    return spoilt.routing.unchecked ? "unchecked" : spoilt.routing.effect;
  },
);

const TYPES = { amount: "number", env: "string", force: "boolean", tags: "array" };
const properties = Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, { type }]));

test.each([
  ["allow", "size(args.tags) <= 3", ["a"], "allow", "review"],
  ["allow", "size(args.tags) <= 3", "*", "review", "review"],
  ["deny", "size(args.tags) > 1", ["a"], "allow", "review"],
  ["deny", "size(args.tags) > 1", ["a", "b"], "deny", "deny"],
  ["deny", "size(args.tags) > 3", "1-9", "review", "review"],
])("%s %s on %j: %s with a registered schema, and otherwise %s", (effect, condition, tags, typed, untyped) => {
  const rules = [
    { name: "sized", effect, when: { condition } },
    { name: "the rest", effect: effect === "deny" ? "allow" : "review" },
  ];
  const route = routerFor({ policy: { rules }, toolRisk: null });
  const schema = JSON.stringify({ properties });
  const routes = [route({ tags }, {}, null, schema), route({ tags }, {}, schema), route({ tags })];
  expect(routes.map(({ routing }) => routing.effect)).toEqual([typed, untyped, untyped]);
});

const additions = some({
  severity: level,
  urgency: level,
  handoff_priority: level,
  risk_level: level,
  approval_authority: fc.constantFrom("support", "finance", "default"),
  requires_approval: fc.boolean(),
  timeout_threshold: fc.constantFrom("1m", "30d"),
  ticket: fc.constant("T-1"),
  queue: fc.constant("support"),
  approvals: fc.constant(1),
});

fuzz(
  "no field that is added to a payload loosens its route",
  { inputs: fc.tuple(scene, additions), runs: 1000, outcomes },
  ([scene, added]) => {
    const route = routerFor(scene);
    const [plain, padded] = [route(scene.args), route(scene.args, added)];
    expectNoLooser(padded, plain);
    if (padded.routing.rule === null) expect(padded.queue).toBe("default");
    return padded.routing.effect;
  },
);
