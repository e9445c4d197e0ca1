// What common commands write or delete. This only informs the person who decides, and no command passes because of it.
import type { Argument, Changes } from "./types";

const operandsOf = (words: string[]) => {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return [...words.slice(0, end).filter((word) => !word.startsWith("-")), ...words.slice(end + 1)];
};

/** The values of an option, whether they follow it or are joined to it. */
const valuesOf = (words: string[], short: string, long: string) =>
  words.flatMap((word, at) => {
    if (word === short || word === long) return words[at + 1] ?? [];
    if (word.startsWith(`${long}=`)) return word.slice(long.length + 1);
    return short && word.startsWith(short) ? word.slice(short.length) : [];
  });

type Writer = (words: string[]) => Partial<Changes>;

const removes: Writer = (words) => ({ deletes: operandsOf(words) });
const writesAll: Writer = (words) => ({ writes: operandsOf(words) });
const writesAfterFirst: Writer = (words) => ({ writes: operandsOf(words).slice(1) });

function targetOf(words: string[]): string[] {
  const folder = valuesOf(words, "-t", "--target-directory");
  return folder.length ? folder : operandsOf(words).slice(-1);
}
const copies: Writer = (words) => ({ writes: targetOf(words) });

const git: Writer = (words) => {
  const [subcommand, ...paths] = operandsOf(
    words.filter((word, at) => !/^-[cC]$/.test(words[at - 1] ?? "") || word.startsWith("-")),
  );
  const has = (pattern: RegExp) => words.some((word) => pattern.test(word));
  if (subcommand === "rm" && !has(/^--cached$/)) return { deletes: paths };
  if (subcommand === "clean" && !has(/^-[a-z]*n|^--dry-run$/)) return { deletes: ["the untracked files"] };
  if (subcommand === "reset" && has(/^--hard$/)) return { deletes: ["the uncommitted changes"] };
  if (subcommand === "restore" && !has(/^--staged$/)) return { writes: paths };
  if (subcommand === "checkout" && has(/^--$/)) return { writes: words.slice(words.indexOf("--") + 1) };
  if (subcommand === "branch" && has(/^-[dD]$|^--delete$/))
    return { deletes: paths.map((name) => `the branch ${name}`) };
  if (subcommand === "push")
    return { writes: [has(/^-f$|^--force|^\+/) ? "over the remote's history" : "to the remote"] };
  return { writes: valuesOf(words, "", "--output") };
};

const WRITERS: Record<string, Writer> = {
  chmod: writesAfterFirst,
  chown: writesAfterFirst,
  cp: copies,
  curl: (words) => ({ writes: valuesOf(words, "-o", "--output") }),
  dd: (words) => ({ writes: words.flatMap((word) => (word.startsWith("of=") ? word.slice(3) : [])) }),
  find(words) {
    const start = words.slice(
      0,
      Math.max(
        0,
        words.findIndex((word) => /^[-(!]/.test(word)),
      ),
    );
    return words.includes("-delete") ? { deletes: [`what it finds in ${start.join(", ") || "."}`] } : {};
  },
  git,
  ln: copies,
  mkdir: writesAll,
  mv: (words) => ({
    writes: targetOf(words),
    deletes: operandsOf(words).filter((path) => !targetOf(words).includes(path)),
  }),
  rm: removes,
  rmdir: removes,
  sed: (words) =>
    words.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word))
      ? { writes: operandsOf(words).filter(Boolean).slice(1) }
      : {},
  shred: removes,
  sort: (words) => ({ writes: valuesOf(words, "-o", "--output") }),
  tee: writesAll,
  touch: writesAll,
  truncate: (words) => ({ writes: operandsOf(words.filter((_, at) => words[at - 1] !== "-s")) }),
  unlink: removes,
  wget: (words) => ({ writes: valuesOf(words, "-O", "--output-document") }),
};

export function changesOf(program: string, args: Argument[]): Changes {
  const writer = Object.hasOwn(WRITERS, program) ? WRITERS[program] : undefined;
  return { writes: [], deletes: [], ...writer?.(args.map(({ value }) => value)) };
}
