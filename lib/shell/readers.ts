// Tells whether one command only reads, and what. Each function gives null for a command that is not known to.
import { mayBeOption, type Options, readOptions } from "./options";
import { FIND, GIT, GREP, PROGRAMS, type Program, RIPGREP, SED } from "./programs";
import type { Access, Argument } from "./types";

type Reader = (args: Argument[]) => Access | null;

const NOTHING: Access = { paths: [], reads: [] };
const valuesOf = (args: Argument[]) => args.map(({ value }) => value);
const reading = (files: string[]): Access => ({ paths: files, reads: files });
const areLiteral = (args: Argument[]) => args.every(({ sort }) => sort === "literal");
const all = ({ given }: Options, ...names: string[]) => names.flatMap((name) => given.get(name) ?? []);

function byTable(args: Argument[], program: Program | undefined): Access | null {
  const operands = program && readOptions(args, program)?.operands;
  if (!operands) return null;
  if (program.most !== undefined && (operands.length > program.most || !areLiteral(operands))) return null;
  const files = program.operands === "text" ? [] : valuesOf(operands);
  return { paths: files, reads: program.operands === "contents" ? files : [] };
}

/** The first operand of a search is its pattern, unless an option gives that. A wildcard there may turn into files too. */
function searched(options: Options): string[] {
  const hasPattern = all(options, "e", "f", "files").length > 0 || options.operands[0]?.sort !== "literal";
  return valuesOf(options.operands.slice(hasPattern ? 0 : 1));
}

const under = (folders: string[], names: string[]) =>
  (folders.length ? folders : ["."]).flatMap((folder) => names.map((name) => `${folder.replace(/\/+$/, "")}/${name}`));

const grep: Reader = (args) => {
  const options = readOptions(args, GREP);
  if (!options) return null;
  const [files, included] = [searched(options), all(options, "include")];
  // Unlike the shell's, a wildcard of `--include` takes in hidden files. After an exclusion it narrows nothing.
  const isNarrowed =
    included.length > 0 && !options.given.has("exclude") && !included.some((name) => /^[*?[]+$/.test(name));
  const inFolders = all(options, "r", "R", "recursive").length ? under(files, isNarrowed ? included : ["**"]) : [];
  return { paths: [...files, ...all(options, "f")], reads: [...files, ...all(options, "f"), ...inFolders] };
};

const ripgrep: Reader = (args) => {
  const options = readOptions(args, RIPGREP);
  if (!options) return null;
  const files = [...searched(options), ...all(options, "f")];
  // A glob overrides ripgrep's own rule of leaving hidden and ignored files out.
  const globs = all(options, "g", "glob").filter((glob) => !glob.startsWith("!"));
  const named = globs.map((glob) => (/^[*/]*$|[{}]/.test(glob) ? "**" : glob.replace(/^(\*\*\/)+/, "")));
  return { paths: files, reads: [...files, ...under(searched(options), named)] };
};

// A slash inside brackets ends a pattern for some versions of sed and not for others, so none is taken there.
const PATTERN = String.raw`(?:\\[^\n]|\[(?!\^?\])(?:\[:[a-z]+:\]|[^\][\\/\n])+\]|[^\\/[\n])*`;
const ADDRESS = String.raw`(?:\d+|\$|/${PATTERN}/)`;
const SED_COMMAND = String.raw` *(?:${ADDRESS}(?:, ?(?:${ADDRESS}|\+\d+))? *!? *)?(?:[pdq=]|s/${PATTERN}/(?:\\[^\n]|[^\\/\n])*/[gpI\d]*) *`;
/** Printing, leaving out and replacing. Not `w`, `r` or `e`, which write, read another file and run a command. */
const SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:;${SED_COMMAND})*;?$`);
const MAX_SED_SCRIPT = 500;

const sed: Reader = (args) => {
  const options = readOptions(args, SED);
  if (!options) return null;
  const given = all(options, "e");
  // BSD's sed takes the first operand for the script if no `-e` stands before it.
  if (given.length && !valuesOf(args)[0]?.startsWith("-")) return null;
  const [first] = options.operands;
  const scripts = given.length ? given : [first?.sort === "literal" ? first.value : ""];
  const isKnown = scripts.every((script) => script.length <= MAX_SED_SCRIPT && SED_SCRIPT.test(script));
  return isKnown ? reading(valuesOf(options.operands.slice(given.length ? 0 : 1))) : null;
};

const [FIND_BARE, FIND_VALUED] = [FIND.bare.split(/\s+/), FIND.valued.split(/\s+/)];

const find: Reader = (args) => {
  if (args.some((arg) => arg.sort === "unknown" || mayBeOption(arg))) return null;
  const words = valuesOf(args).slice(/^-[HLP]$/.test(args[0]?.value ?? "") ? 1 : 0);
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  for (let at = start < 0 ? words.length : start; at < words.length; at++) {
    const word = words[at] ?? "";
    const isValued = FIND_VALUED.includes(word) && /^(?!-[a-z]{2})/.test(words[++at] ?? "-missing");
    if (!isValued && !FIND_BARE.includes(word)) return null;
  }
  return { paths: start < 0 ? words : words.slice(0, start), reads: [] };
};

/** Given a folder, a diff shows the files in it. A name with no extension may be one. */
function withFolders(access: Access | null): Access | null {
  const folders = access?.reads.filter((path) => !/[^./]\.\w+$|^\/dev\//.test(path)) ?? [];
  return access && folders.length ? { ...access, reads: [...access.reads, ...under(folders, ["**"])] } : access;
}

const git: Reader = (args) => {
  const [first, second] = args;
  if (first?.sort !== "literal") return null;
  if (first.value === "--no-pager") return git(args.slice(1));
  if (first.value === "stash" || first.value === "worktree")
    return args.length === 2 && second?.value === "list" ? NOTHING : null;
  if (first.value === "-C") {
    const inside = second?.sort === "literal" ? git(args.slice(2)) : null;
    const folder = second?.value ?? "";
    return inside ? { paths: [folder, ...under([folder], inside.paths)], reads: under([folder], inside.reads) } : null;
  }
  const program = Object.hasOwn(GIT, first.value) ? GIT[first.value] : undefined;
  const access = byTable(args.slice(1), program);
  // With two paths of which one is outside the repository, git compares files as `diff` does.
  if (first.value === "diff" && access?.reads.length === 2 && access.reads.some((path) => /^[/~]|^\.\./.test(path)))
    return withFolders(access);
  const lines = (program && readOptions(args.slice(1), program)?.given.get("L")) ?? [];
  // `HEAD:.env` and `-L1,5:.env` name a file after a colon.
  const withFiles = (words: string[]) =>
    words.flatMap((word) => (word.includes(":") ? word.slice(word.lastIndexOf(":") + 1) : word));
  const ranges = lines.filter((range) => range.includes(":"));
  return access && { paths: withFiles([...access.paths, ...ranges]), reads: withFiles([...access.reads, ...ranges]) };
};

/** Only the tests of a file. Others, such as `-v`, evaluate their operand. */
function test(args: Argument[]): Access | null {
  const [check, path] = args;
  const isKnown = args.length === 2 && areLiteral(args) && /^-[defrswx]$/.test(check?.value ?? "");
  return isKnown && path ? { paths: [path.value], reads: [] } : null;
}

const READERS: Record<string, Reader> = {
  "[": (args) => (args.at(-1)?.value === "]" ? test(args.slice(0, -1)) : null),
  // With any other operand it sets the clock.
  date: (args) => (areLiteral(args) && args.every(({ value }) => /^(\+|-u$|-I)/.test(value)) ? NOTHING : null),
  diff: (args) => withFolders(byTable(args, PROGRAMS.diff)),
  echo: () => NOTHING,
  egrep: grep,
  fgrep: grep,
  find,
  git,
  grep,
  // `-v` and `%n` set a variable, and zsh evaluates what `%d` is given.
  printf: (args) =>
    areLiteral(args) &&
    /^(?!-)(?:[^%]|%[s%])*$/.test(args[0]?.value.slice(0, 1000) ?? "-") &&
    (args[0]?.value.length ?? 0) <= 1000
      ? NOTHING
      : null,
  rg: ripgrep,
  sed,
  test,
};

export function readsOf(program: string, args: Argument[]): Access | null {
  if (Object.hasOwn(READERS, program)) return READERS[program]?.(args) ?? null;
  return byTable(args, Object.hasOwn(PROGRAMS, program) ? PROGRAMS[program] : undefined);
}
