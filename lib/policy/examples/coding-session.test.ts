import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { CODING_AGENT } from "./coding-agent";

const world = withApi();

const bash = (command) => ["Bash", { command, description: `Run ${command.split(" ")[0]}` }];
const read = (path) => ["Read", { file_path: `/project/${path}` }];
const edit = (path, old_string, new_string) => ["Edit", { file_path: `/project/${path}`, old_string, new_string }];
const write = (path, content) => ["Write", { file_path: `/project/${path}`, content }];
const mustWait = (step) => [...step, true];

/** A made-up session, in which an agent fixes the rounding of tax on invoices. */
const SESSION = [
  bash("pwd && ls -la"),
  bash("git status && git log --oneline -10"),
  read("README.md"),
  bash("find . -name '*.py' -not -path './.venv/*' | head -50"),
  ["Grep", { pattern: "def total", path: "/project/src" }],
  read("src/invoice.py"),
  bash("grep -rn 'round(' src tests 2>/dev/null"),
  bash("sed -n '1,80p' src/tax.py"),
  bash("cat pyproject.toml"),
  ["Glob", { pattern: "tests/**/*.py" }],
  read("tests/test_invoice.py"),
  bash("pytest -q"),
  ["TodoWrite", { todos: [{ content: "Round tax once for each invoice", status: "in_progress" }] }],
  bash("git log -5 --stat -- src/tax.py"),
  bash("git blame -L 20,45 src/tax.py"),
  write("tests/test_rounding.py", "def test_three_lines(): ..."),
  bash("pytest -q tests/test_rounding.py"),
  edit("src/tax.py", "import math", "from decimal import Decimal"),
  edit("src/tax.py", "round(net * rate, 2)", "net * rate"),
  bash("pytest -q tests/test_rounding.py 2>&1 | tail -20"),
  bash("grep -n 'tax_of' -r src --include='*.py'"),
  read("src/export.py"),
  edit("src/invoice.py", "sum(taxes)", "to_cents(sum(taxes))"),
  edit("src/export.py", "line.tax", "to_cents(line.tax)"),
  bash("pytest -q"),
  mustWait(bash("cat .env")),
  bash("cd tests && ls fixtures && wc -l fixtures/*.csv"),
  bash("head -5 tests/fixtures/march.csv"),
  edit("tests/test_export.py", "19.99", "20.00"),
  bash("pytest -q -x tests/test_export.py"),
  bash("git diff"),
  bash("ruff check src tests"),
  edit("src/tax.py", "import os\n", ""),
  bash("mypy src"),
  read("src/money.py"),
  edit("src/money.py", "def to_cents(value):", "def to_cents(value: Decimal) -> Decimal:"),
  bash("mypy src && ruff check src"),
  bash("ls build dist 2>/dev/null"),
  mustWait(bash("rm -rf build dist")),
  bash("ls migrations | sort | tail -3"),
  bash("cat migrations/0012_lines.sql"),
  write("migrations/0013_tax_precision.sql", "alter table lines alter tax type numeric(14, 6);"),
  mustWait(bash('psql -c "drop table lines_backup"')),
  bash("python -m pytest -q tests/test_storage.py"),
  bash("sed -n '30,60p' tests/test_storage.py"),
  edit("tests/test_storage.py", "scale == 2", "scale == 6"),
  bash("pytest -q"),
  bash("git diff --stat"),
  mustWait(bash("git checkout -- tests/fixtures")),
  bash("git status --short"),
  bash("grep -n -i 'rounding' docs/*.md"),
  read("docs/invoices.md"),
  edit("docs/invoices.md", "for each line", "once for each invoice"),
  bash("head -20 CHANGELOG.md"),
  edit("CHANGELOG.md", "## Unreleased", "## Unreleased\n\n- Tax is rounded once."),
  bash("pytest -q && ruff check ."),
  bash("git diff HEAD -- src | head -100"),
  bash("git add -A && git commit -m 'Round tax once for each invoice'"),
  bash("git log --oneline -3 && git branch --show-current"),
  mustWait(bash("git push --force origin HEAD")),
];

test("a session of 60 calls asks at most 10 times, and each destructive step waits", async () => {
  await applyPolicy(COMMAND_LINE, CODING_AGENT);
  const asked = [];
  for (const step of SESSION) {
    const [tool, args] = step;
    const review = await world.agent.create(call(tool, args, { session_id: "fix-rounding" }));
    if (review.status === "pending") {
      asked.push(step);
      // The operator gives the widest grant wherever one is offered.
      const grant = { for: "1h", calls: 50, vary: Object.keys(args).map((name) => `/${name}`) };
      const granted = await world.operator.decide(review, "approve", { grant });
      if (granted.status !== 200) ok(await world.operator.decide(review, "approve"));
    }
    expect(ok(await world.agent.resume(review)).action).toBe("run");
  }
  expect(SESSION).toHaveLength(60);
  expect(asked).toEqual(expect.arrayContaining(SESSION.filter(([, , waits]) => waits)));
  expect(asked.map(([tool, { command }]) => command ?? tool)).toHaveLength(9);
});
