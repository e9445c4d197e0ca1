// The programs that are known to only read, with the options for which that holds in their GNU and BSD manuals.
// To add one, list only options that write no file, start no other program and open no connection.
import type { OptionSyntax } from "./options";

export interface Program extends OptionSyntax {
  /** What its operands are: files whose `contents` it shows, files of which it shows only `names` and sizes, or mere `text`. */
  operands: "contents" | "names" | "text";
  /** With more operands, it writes. */
  most?: number;
}

const text = (syntax: OptionSyntax = {}): Program => ({ ...syntax, operands: "text" });
const names = (syntax: OptionSyntax): Program => ({ ...syntax, operands: "names" });
const contents = (syntax: OptionSyntax): Program => ({ ...syntax, operands: "contents" });

const checksum = contents({ flags: "bt", harmless: true });

export const PROGRAMS: Record<string, Program> = {
  basename: text({ flags: "a", valued: "s" }),
  cat: contents({ flags: "AbeEnstTuv", long: "number", harmless: true }),
  cd: { ...names({ flags: "LP" }), most: 1 },
  cmp: contents({ flags: "bls", harmless: true }),
  comm: contents({ flags: "123", harmless: true }),
  cut: contents({ flags: "s", valued: "bcdf", long: "complement delimiter= fields=", harmless: true }),
  df: names({ flags: "ahHikPT" }),
  diff: contents({ flags: "abBciNqrsuwy", valued: "CU", long: "brief color unified" }),
  dirname: text(),
  du: names({ flags: "abchHkLmsSx", valued: "d", long: "apparent-size exclude= max-depth= summarize", harmless: true }),
  false: text(),
  file: names({ flags: "bhiL", long: "mime mime-type" }),
  head: contents({ flags: "qv", valued: "cn", long: "bytes= lines=", count: true, harmless: true }),
  id: text({ flags: "gGnu" }),
  ls: names({
    flags: "1aAbBcCdfFgGhHiklLmnopqQrRsStuUvxX",
    long: "all color full-time group-directories-first sort=",
    harmless: true,
  }),
  md5sum: checksum,
  nl: contents({ valued: "bnsvw", harmless: true }),
  pwd: text({ flags: "LP" }),
  readlink: names({ flags: "efmn", harmless: true }),
  realpath: names({ flags: "ems", harmless: true }),
  sha1sum: checksum,
  sha256sum: checksum,
  sort: contents({ flags: "bdfghiMnrsuVz", valued: "kt", long: "numeric-sort reverse unique" }),
  stat: names({ flags: "L", valued: "c", long: "format= printf=", harmless: true }),
  tac: contents({ harmless: true }),
  tail: contents({ flags: "qv", valued: "cn", long: "bytes= lines=", count: true, harmless: true }),
  tr: text({ flags: "cCds", harmless: true }),
  tree: names({ flags: "adfFhis", valued: "ILP", long: "dirsfirst gitignore noreport" }),
  true: text(),
  uname: text({ flags: "amnoprsv" }),
  uniq: { ...contents({ flags: "cdiu", valued: "fs", long: "count" }), most: 1 },
  wc: names({ flags: "clLmw", long: "lines", harmless: true }),
  which: text({ flags: "a" }),
  whoami: text(),
};

export const GREP: OptionSyntax = {
  flags: "abcEFGhHiIlLnoPqrRsvwxzZ",
  valued: "ABCefm",
  long: `after-context= before-context= binary-files= color colour context= count exclude= exclude-dir= extended-regexp
    files-with-matches fixed-strings ignore-case include= invert-match line-number max-count= only-matching recursive`,
  count: true,
  harmless: true,
};

/** Without `--pre`, `--search-zip` and `--hostname-bin`, which start programs, and without those that take in hidden files. */
export const RIPGREP: OptionSyntax = {
  flags: "cFHiIlnNoPqsSUvwx",
  valued: "ABCefgmMtT",
  long: `after-context= before-context= color= context= count files files-with-matches fixed-strings glob= heading ignore-case
    json line-number max-count= max-depth= multiline no-heading only-matching smart-case sort= type= word-regexp`,
};

export const SED: OptionSyntax = { flags: "Enr", valued: "e", long: "quiet regexp-extended" };

/** The tests and actions of `find` that take no argument, and those that take one. */
export const FIND = {
  bare: "( ) ! -a -and -o -or -not -depth -empty -executable -follow -ls -mount -print -print0 -prune -quit -readable -writable -xdev",
  valued: `-amin -atime -cmin -ctime -group -iname -ipath -iregex -iwholename -links -maxdepth -mindepth -mmin -mtime -name -newer
    -newermt -path -perm -printf -regex -regextype -size -type -user -wholename`,
};

const GIT_DIFF = `cached color color-words diff-filter= exit-code find-renames ignore-all-space merge-base name-only name-status no-color
  no-ext-diff no-patch no-renames numstat patch quiet shortstat staged stat summary unified word-diff`;
const GIT_LOG: Program = contents({
  flags: "iMpsw",
  valued: "GLnSU",
  long: `${GIT_DIFF} abbrev-commit after= all author= before= count date= decorate first-parent follow format graph grep= max-count=
    merges no-merges oneline pretty reverse since= until=`,
  count: true,
});

/** By subcommand. Where an operand would create something, as a branch's name does, none is taken. */
export const GIT: Record<string, Program> = {
  blame: contents({ flags: "elsw", valued: "L", long: "date= porcelain" }),
  branch: {
    ...text({ flags: "arv", long: "all contains= list no-color remotes show-current sort= verbose" }),
    most: 0,
  },
  describe: text({ long: "abbrev all always long tags" }),
  diff: contents({ flags: "bMpRw", valued: "U", long: `${GIT_DIFF} check` }),
  grep: contents({ flags: "cEFiIlnPvw", valued: "ABCe", long: "count name-only" }),
  log: GIT_LOG,
  "ls-files": names({ flags: "cdmosz", long: "cached exclude-standard modified others" }),
  "ls-tree": names({ flags: "dlrt", long: "name-only" }),
  "merge-base": text(),
  remote: { ...text({ flags: "v" }), most: 0 },
  "rev-list": GIT_LOG,
  "rev-parse": text({ long: "abbrev-ref git-dir is-inside-work-tree short show-toplevel verify" }),
  shortlog: text({ flags: "ens" }),
  show: GIT_LOG,
  status: names({ flags: "bsv", valued: "u", long: "branch ignored porcelain short untracked-files" }),
  tag: { ...text({ flags: "l", long: "list sort=" }), most: 0 },
};
