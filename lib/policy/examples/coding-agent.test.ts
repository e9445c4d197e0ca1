import { expect, test } from "vitest";
import { preparePolicy } from "@/lib/policy/compile";
import { readPolicy } from "@/lib/policy/read";
import { tryCall } from "@/lib/policy/tests";
import { CODING_AGENT } from "./coding-agent";

const policy = await preparePolicy(null, readPolicy(CODING_AGENT).document);
const routeOf = async (command) => (await tryCall(policy, { agent: "a", tool: "Bash", args: { command } })).got;

test.each([
  "echo $(cat .env)",
  "echo `cat .env`",
  'echo "$(<.env)"',
  "cat < .env",
  "cat .env &",
  "(cat .env)",
  "{ cat .env; }",
  "if true; then cat .env; fi",
  "for name in .env; do cat $name; done",
  "cat $(echo .env)",
  "cat .{env,other}",
  "cat .en\\v",
  "cat $'.\\x65nv'",
  "cat ./sub/../.ENV",
  "diff <(cat .env) /dev/null",
  "git show HEAD:.env",
  "grep -r '' ~",
  "grep -r TOKEN ./",
  "grep -r TOKEN src/..",
  "cd .. && grep -r TOKEN",
  "cd missing; grep -r TOKEN .",
  "cd /project && grep -r TOKEN .",
  "diff -N . /tmp/empty",
  "diff -ru /tmp/empty /project",
  "git diff /tmp/empty .",
  "grep -r KEY . --include='*.local'",
  "rg -g '*.production' KEY",
  "grep -r KEY ../project",
  "rg PRIVATE ~/certs",
  "cat /home/sample/.codex/auth.json",
  "cat .env-prod",
  "cat .dev.vars",
  "cat /etc/shadow",
  'go test -exec "rm -r data" ./...',
  "pytest --junitxml=.claude/settings.json",
  "pytest --basetemp data",
  "ruff check --output-file notes.txt",
  "npm test --script-shell=/bin/rm",
  "rg --hidden TOKEN",
  "head ~/.aws/credentials",
  "cat /proc/self/environ",
  "echo $AWS_SECRET_ACCESS_KEY",
  "env",
  "pytest -q && cat .env",
  "pytest -q; echo $(cat .env)",
])("`%s` neither passes nor can be granted", async (command) => {
  const { effect, rule } = await routeOf(command);
  expect(effect).toBe("review");
  expect(rule).not.toBe("tests and checks");
});

test.each([
  "ls -la",
  "echo $(date) && pwd",
  "cat src/environment.py",
  "ls .env",
  "git log -3 | cat",
  "rg total src",
  "cd /project && grep -rn total src/",
  "wc -l src/*",
  "cat .gitignore .env.example",
  "cat src/credentials/index.ts",
  "diff a.txt b.txt",
  "git diff HEAD .",
  "git worktree list",
])("`%s` passes", async (command) => {
  expect((await routeOf(command)).effect).toBe("allow");
});

test.each([
  [{ pattern: ".", glob: "*.{env,pem}" }, "review"],
  [{ pattern: ".", glob: "{.env,x}" }, "review"],
  [{ pattern: ".", include_pattern: ".env" }, "review"],
  [{ file_path: "/home/sample/.claude/.credentials.json" }, "review"],
  [{ pattern: ".env", glob: "*.{ts,tsx}", path: null }, "allow"],
  [{ file_path: "/project/.github/workflows/ci.yml" }, "allow"],
])("a file tool with %j gets %s", async (args, effect) => {
  expect((await tryCall(policy, { agent: "a", tool: "Grep", args })).got.effect).toBe(effect);
});
