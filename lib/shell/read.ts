import { posix } from "node:path";
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { readsOf } from "./readers";
import type { Access, Argument, Changes, ShellCommand, ShellReading } from "./types";
import { argumentOf } from "./words";
import { innerOf } from "./wrappers";
import { changesOf } from "./writers";

/** A longer or deeper command is not parsed, and so is held. */
const MAX_LENGTH = 50_000;
const MAX_DEPTH = 200;
const MAX_WRAPPERS = 5;
const MAX_WORDS = 1000;
const MAX_FOLDERS = 16;

/** The syntax that does nothing by itself. Whatever is not listed, such as a loop or a variable, is not plain. */
const INERT = new Set<SyntaxNode["type"]>([
  ...([
    "Script",
    "Statement",
    "CompoundList",
    "AndOr",
    "Pipeline",
    "Negation",
    "Time",
    "Subshell",
    "BraceGroup",
  ] as const),
  ...([
    "If",
    "Elif",
    "Command",
    "Redirected",
    "Redirect",
    "FileDescriptor",
    "HereString",
    "HereDoc",
    "HereDocDelimiter",
  ] as const),
  ...([
    "HereDocBody",
    "Word",
    "Literal",
    "SingleQuoted",
    "DoubleQuoted",
    "Glob",
    "CommandExpansion",
    "ProcessSubstitution",
  ] as const),
]);

/** Only where the system keeps its own programs. `./ls` is some other program. */
const SYSTEM_FOLDER = /^\/(?:usr\/)?s?bin\/(?=[^/]+$)/;
/** Reading these opens a connection or a device. */
const DEVICE = /^\/dev\/(?!null$|stdin$|fd\/\d+$)/;
/** Shells differ in what they make of control characters. */
const CONTROL = /(?![\t\n])\p{Cc}/u;

class Reader {
  readonly found: Access & Changes = { paths: [], reads: [], writes: [], deletes: [] };
  readonly commands: ShellCommand[] = [];
  readonly unexplained: string[] = [];
  isParsed = true;
  isPlain = true;
  isPartial = false;
  onlyReads = true;
  /** Where the shell may be. A `cd` can fail, or end with its subshell, so the folders before it stay possible. */
  private folders = [""];
  /** Where the last `cd` leads if it succeeds. */
  private entered = [""];

  script(text: string, wrappers: number): void {
    if (text.length > MAX_LENGTH || CONTROL.test(text)) this.isParsed = false;
    else this.visit(parse(text), 0, wrappers);
  }

  private visit(node: SyntaxNode, depth: number, wrappers: number): void {
    if (depth > MAX_DEPTH || (node.type === "Script" && node.errors?.length)) this.isParsed = false;
    if ((node.type === "CommandExpansion" || node.type === "ProcessSubstitution") && !node.script)
      this.isParsed = false;
    if (!this.isParsed) return;
    if (node.type === "Assignment" && /^(?:LC_ALL|LANG)=[\w.-]*$/.test(node.text)) return;
    if (!INERT.has(node.type) || (node.type === "Statement" && node.background)) this.isPlain = false;
    // Bash's `${ …; }` runs in the shell itself.
    if (node.type === "CommandExpansion" && node.text.startsWith("${")) this.isPlain = false;
    if (node.type === "Redirect" || node.type === "HereDoc") this.redirection(node);
    if (node.type === "Command") this.command(node, wrappers);
    const visitChild = (child: SyntaxNode) => this.visit(child, depth + 1, wrappers);
    if (node.type === "AndOr" && node.operators.every((operator) => operator === "&&")) this.chain(node, visitChild);
    else forEachChild(node, visitChild);
  }

  /** Within `a && b`, what follows a `cd` runs only in its folder. */
  private chain(node: SyntaxNode, visit: (child: SyntaxNode) => void): void {
    const passed = [...this.folders];
    forEachChild(node, (child) => {
      visit(child);
      passed.push(...this.folders);
      if (child.type === "Command" && child.name?.text === "cd" && !child.args.some(({ text }) => /[$`]/.test(text)))
        this.folders = this.entered;
    });
    this.mayBeIn(passed);
  }

  private mayBeIn(folders: string[]): void {
    this.folders = [...new Set(folders)].slice(0, MAX_FOLDERS);
    if (this.folders.length === MAX_FOLDERS) this.isPartial = true;
  }

  private enter(folder: string): void {
    if (folder === "-") this.isPartial = true;
    this.entered = this.resolve(folder);
    this.mayBeIn([...this.folders, ...this.entered]);
  }

  private redirection(node: Redirection): void {
    if (node.type === "HereDoc" && !node.closing) this.isParsed = false;
    if (node.type !== "Redirect") return;
    const { value, sort } = node.target ? argumentOf(node.target) : { value: "", sort: "unknown" };
    if (sort === "unknown") this.isPartial = true;
    const isDescriptor = /&$/.test(node.operator) && /^[012-]$/.test(value);
    if (sort === "literal" && (isDescriptor || value === "/dev/null")) return;
    this.note(node.operator === "<" ? { paths: [value], reads: [value] } : { paths: [value], writes: [value] });
    if (node.operator !== "<" || sort !== "literal") this.isPlain = false;
  }

  private command({ name, args }: Command, wrappers: number): void {
    if (name) this.run([name, ...args].map(argumentOf), wrappers);
    else this.isPlain = false;
  }

  private run([name, ...args]: Argument[], wrappers: number): void {
    if (!name) return;
    if (name.sort !== "literal" || wrappers > MAX_WRAPPERS || args.length > MAX_WORDS) {
      this.isParsed = false;
      return;
    }
    const program = name.value.replace(SYSTEM_FOLDER, "");
    const words = args.map(({ value }) => value);
    const access = readsOf(program, args);
    if (!access && args.some(({ sort }) => sort === "unknown")) this.isPartial = true;
    this.commands.push({ program, args: words, read_only: access !== null });
    this.onlyReads &&= access !== null;
    // Of a program that is not known, any word may be a file that it reads.
    const named = words.flatMap((word) => word.replace(/^-[^=]*(=|$)/, "") || []);
    const changes = access ? null : changesOf(program, args);
    if (changes && changes.writes.length + changes.deletes.length === 0) this.unexplained.push(program);
    this.note(access ?? { paths: named, reads: named, ...changes });
    if (program === "cd") this.enter(access?.paths[0] ?? words.at(-1) ?? "~");

    const { commands, script } = access ? { commands: [], script: undefined } : innerOf(program, args);
    for (const inner of commands) this.run(inner, wrappers + 1);
    if (script?.sort === "literal") this.script(script.value, wrappers + 1);
    else if (script) this.isParsed = false;
  }

  private resolve(path: string): string[] {
    if (!path || /^[/~]/.test(path)) return [path && posix.normalize(path)];
    if (this.folders.some(({ length }) => length > MAX_WORDS)) this.isPartial = true;
    return this.folders.map((folder) => posix.join(folder.slice(0, MAX_WORDS), path));
  }

  /** What is written or deleted stays as it was typed, for a person to recognise. */
  private note({ paths = [], reads = [], writes = [], deletes = [] }: Partial<Access & Changes>): void {
    const resolved = reads.flatMap((path) => this.resolve(path));
    if (resolved.some((path) => DEVICE.test(path))) this.isPlain = false;
    this.found.paths.push(...paths.flatMap((path) => this.resolve(path)));
    this.found.reads.push(...resolved);
    this.found.writes.push(...writes);
    this.found.deletes.push(...deletes);
  }
}

/** Reads a command line as Bash would. It never throws: what it cannot read is not read-only. */
export function readShell(text: string): ShellReading {
  const reader = new Reader();
  reader.script(text, 0);
  const { commands, found } = reader;
  const isParsed = reader.isParsed && commands.length > 0;
  const plain = isParsed && reader.isPlain && !reader.isPartial;
  const distinct = (paths: string[]) => [...new Set(paths)];
  return {
    read_only: plain && reader.onlyReads,
    plain,
    commands: isParsed ? commands : null,
    partial: !isParsed || reader.isPartial,
    unexplained: distinct(reader.unexplained),
    paths: distinct(found.paths),
    reads: distinct(found.reads),
    writes: distinct(found.writes),
    deletes: distinct(found.deletes),
  };
}
