// Finds the allow rules that let any code run, by trying such commands on them. It can miss one, and it accuses none wrongly.
import type { Fault } from "./check";
import { type CompiledRule, type Policy, preparePolicy } from "./compile";
import { matchPolicy } from "./match";
import { constantOf, parseCondition, partsOf } from "./syntax";
import { subjectOf } from "./tests";
import type { PolicyDocument } from "./types";

const SHELL_TOOLS = ["Bash", "shell", "run_shell_command", "run_command"];
const SHELL_TOOL = /(?:^|[^a-z])(?:bash|sh|shell|terminal|exec|command|cmd)(?:$|[^a-z])/i;
const ANY = "any-program --any";
const INTERPRETERS = [
  ...["python", "python3", "bash", "sh", "zsh"].map((program) => `${program} -c any`),
  ...["node", "perl", "ruby"].map((program) => `${program} -e any`),
  ...["env", "sudo", "xargs", "npx", "eval", "uv run"].map((program) => `${program} ${ANY}`),
  `find . -exec ${ANY} {} +`,
  `awk 'BEGIN { system("any") }'`,
];
const MAX_PREFIXES = 12;
const MAX_WARNINGS = 20;

/** The words in a condition's text, each of which may start a command that it lets through. */
function prefixesIn(condition: string): string[] {
  const texts = partsOf(parseCondition(condition))
    .map(constantOf)
    .flatMap((each) => (each?.case === "stringValue" ? each.value : []));
  const words = texts.flatMap((text) => text.replace(/\\[bsSdwW][*+]?/g, " ").match(/[a-z][\w./ -]*/gi) ?? []);
  return [...new Set(words.map((word) => word.trim()))].slice(0, MAX_PREFIXES);
}

function warningFor(policy: Policy, rule: CompiledRule): string | null {
  const { agent: [agent = "any-agent"] = [], tool: named = [], condition = "true" } = rule.when;
  const field = /\bargs\.(command|cmd|script)\b/.exec(condition)?.[1];
  const tools = [...named.map((name) => name.replaceAll("*", "")), ...SHELL_TOOLS];
  const tool = tools.find((name) => rule.matchesTool(name) && (field || SHELL_TOOL.test(name)));
  if (!tool) return null;
  function passes(command: string): boolean {
    const subject = subjectOf({
      agent: agent.replaceAll("*", ""),
      tool: tool ?? "",
      args: { [field ?? "command"]: command },
    });
    const timed = { ...subject, now: new Date() };
    // The rule alone is tried first, since the whole policy may be long.
    return [{ ...policy, rules: [rule] }, policy].every((each) => matchPolicy(each, timed).decidedBy === rule);
  }
  if (passes(ANY)) return `It allows any command of ${tool}. Add a condition such as shell(args.command).read_only`;
  const chained = prefixesIn(condition)
    .flatMap((prefix) => [`${prefix} && ${ANY}`, `${prefix} $(${ANY})`])
    .find(passes);
  if (chained)
    return `It allows any command that follows one that it names, as in "${chained}". Test shell(args.command), and not the text`;
  const interpreted = INTERPRETERS.find(passes);
  return interpreted ? `It allows a program that runs any code, as in "${interpreted}"` : null;
}

export async function looseRules(document: PolicyDocument): Promise<Fault[]> {
  const policy = await preparePolicy(null, document);
  const faults: Fault[] = [];
  for (const [index, rule] of policy.rules.entries()) {
    const detail = rule.effect === "allow" && faults.length < MAX_WARNINGS && warningFor(policy, rule);
    if (detail) faults.push({ path: ["rules", index], detail });
  }
  return faults;
}
