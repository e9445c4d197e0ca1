import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Argument, Command, Option } from "commander";
import { PACKAGE_ROOT } from "@/bin/package-root";
import { ROLES } from "@/lib/base/actors";
import { describeFailure } from "@/server/process/failure";

// By default, V8 lets the heap grow to four times what is in use. With 10,000 agents waiting, this flag saves a third of the memory.
setFlagsFromString("--heap-growing-percent=40");

const { version, description } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
const program = new Command("holdshort").description(description).version(version);

const serving = (command: Command) =>
  command
    .option("--port <port>", "the port to listen on (default: PORT, else 3000)")
    .option("--host <host>", "the address to listen on (default: 127.0.0.1)");

const printing = (command: Command) => command.option("--json", "print the result as JSON");

// Each command loads its own code, so that a short one does not wait for the server's.
serving(program.command("start"))
  .description("migrate the database, then serve the pages and the API")
  .addOption(new Option("--dev", "compile pages and API on demand").hideHelp())
  .action(async (flags) => (await import("./start")).start(flags));

serving(program.command("demo"))
  .description("serve a throw-away install with sample users, reviews and live agents")
  .action(async (flags) => (await import("./demo")).demo(flags));

printing(program.command("migrate"))
  .description("bring the database up to date")
  .action(async (flags) => (await import("./migrate")).migrate(flags));

printing(program.command("doctor"))
  .description("check the settings, the database and the server, and say how to mend each fault; changes no data")
  .action(async (flags) => (await import("./doctor")).doctor(flags));

printing(program.command("backup"))
  .description("write the whole database to one file, encrypted with the secret")
  .argument("<file>", "the file to write, or - for standard output")
  .option("--no-encrypt", "leave it unencrypted, as for a backup tool that encrypts")
  .action(async (file, flags) => (await import("./backup")).backup(file, flags));

printing(program.command("restore"))
  .description("load a backup, and reopen the reviews that may have run since; it needs the backup's secret")
  .argument("<file>", "a file that `holdshort backup` wrote, or - for standard input")
  .option("--replace", "discard the data that this install holds")
  .action(async (file, flags) => (await import("./backup")).restore(file, flags));

printing(program.command("erase"))
  .description("purge every ended review that holds a text, such as a customer's address; it cannot be undone")
  .argument("<text>", "the text, or - to read it from standard input and keep it out of the shell's history")
  .option("--dry-run", "print what would go, and change nothing")
  .option("--yes", "do not ask first, even at a terminal")
  .action(async (text, flags) => (await import("./erase")).eraseText(text, flags));

const agent = program.command("agent").description("manage agents and their keys");
const forAgent = (name: string, description: string) =>
  printing(agent.command(name)).description(description).argument("<name>", "the agent's name, such as billing-bot");

printing(agent.command("list"))
  .description("list the agents and their live keys")
  .action(async (flags) => (await import("./agent")).list(flags));

forAgent("add", "create an agent and print its key, which is shown only once").action(async (name, flags) =>
  (await import("./agent")).add(name, flags),
);

forAgent("rotate", "print a new key for an agent, and end its others")
  .option("--grace-hours <hours>", "for how long the old keys go on working, up to 168", "0")
  .action(async (name, flags) => (await import("./agent")).rotate(name, flags));

forAgent("revoke", "end one of an agent's keys at once")
  .argument("<key-id>", "the key's id, as `agent list` prints it")
  .action(async (name, id, flags) => (await import("./agent")).revoke(name, id, flags));

const user = program.command("user").description("manage users");
const forUser = (name: string, description: string) =>
  printing(user.command(name)).description(description).argument("<email>", "the address that the user signs in with");

printing(user.command("list"))
  .description("list the users, with their roles and queues")
  .action(async (flags) => (await import("./user")).list(flags));

forUser("add", "create a user, and print an invitation link unless a password is given")
  .addOption(new Option("--role <role>", "what the user may do").choices(ROLES).makeOptionMandatory())
  .option("--password-stdin", "read the password from standard input")
  .action(async (email, flags) => (await import("./user")).add(email, flags));

forUser("role", "change a user's role")
  .addArgument(new Argument("<role>", "what the user may do").choices(ROLES))
  .action(async (email, role, flags) => (await import("./user")).change(email, { role }, flags));

forUser("disable", "sign a user out and refuse their tokens").action(async (email, flags) =>
  (await import("./user")).change(email, { disabled: true }, flags),
);

forUser("enable", "let a disabled user in again").action(async (email, flags) =>
  (await import("./user")).change(email, { disabled: false }, flags),
);

forUser("reset", "end a user's password and passkeys, and print a link that sets a new password").action(
  async (email, flags) => (await import("./user")).reset(email, flags),
);

forUser("reset-passkeys", "remove a user's passkeys, so that they can add a new one").action(async (email, flags) =>
  (await import("./user")).removePasskeys(email, flags),
);

printing(program.command("token").description("manage personal API tokens").command("add"))
  .description("create a personal API token and print it, only once")
  .argument("<email>", "the user whom the token acts as")
  .action(async (email, flags) => (await import("./token")).add(email, flags));

const policy = program.command("policy").description("manage the rules and queues");

printing(policy.command("apply"))
  .description("put a policy in force; one with a fault is refused whole")
  .argument("<file>", "a YAML or JSON file, or - for standard input")
  .option("--dry-run", "print what it would change, and store nothing")
  .action(async (file, flags) => (await import("./policy")).apply(file, flags));

printing(policy.command("test"))
  .description("check a policy and run its tests, with no database")
  .argument("<file>", "a YAML or JSON file, or - for standard input")
  .action(async (file, flags) => (await import("./policy")).test(file, flags));

policy
  .command("example")
  .description("print a policy to start from")
  .argument("<name>", "coding-agent, support or database")
  .action(async (name) => (await import("./policy")).printExample(name));

printing(policy.command("export"))
  .description("print the policy in force, as it was written")
  .action(async (flags) => (await import("./policy")).print(flags));

printing(program.command("secret").description("manage the install's secret").command("rotate"))
  .description("put a new secret in force: HOLDSHORT_SECRET if it is set, else one generated into the data folder")
  .action(async (flags) => (await import("./secret")).rotate(flags));

const audit = program.command("audit").description("prove that the audit history is whole");

printing(audit.command("verify"))
  .description("check every row against the signed chain; name the first bad one and exit 1")
  .option("--head <file>", "heads that were kept elsewhere, which show a cut-off end")
  .option("--file <file>", "check an export, or - for standard input, with no database and no secret")
  .option("--public-key <hex>", "the key to trust for --file")
  .action(async (flags) => (await import("./audit")).verify(flags));

printing(audit.command("export"))
  .description("write the signed chain, which verifies offline")
  .argument("[file]", "where to write it (default: standard output)")
  .action(async (file, flags) => (await import("./audit")).exportTo(file, flags));

printing(audit.command("head"))
  .description("print the newest signed head as JSON, to keep elsewhere")
  .action(async () => (await import("./audit")).head());

printing(audit.command("key"))
  .description("print the public key that exports verify against")
  .action(async (flags) => (await import("./audit")).key(flags));

// A closed terminal or pipe must not keep the database from being stopped.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`holdshort: ${describeFailure(error)}`);
  process.exitCode = 1;
}
// Next leaves timers and watchers behind, so the process would not end by itself.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit();
