const MAX_NAME_LENGTH = 255;
const MAX_PATH_LENGTH = 4096;
const MAX_SPELLINGS = 64;

/** A set in brackets counts as any one character. */
const tokensOf = (name: string) => [...name.toLowerCase().replace(/\[[!^]?\]?[^\]]*\]+/g, "?")];

/** Whether some name fits both, where `*` and `?` are wildcards in each. */
function overlap(a: string[], b: string[]): boolean {
  let row = Array.from({ length: b.length + 1 }, (_, at) => b.slice(0, at).every((token) => token === "*"));
  for (const left of a) {
    const next = [row[0] === true && left === "*"];
    for (const [at, right] of b.entries()) {
      const isOpen = left === "*" || right === "*";
      const isSame = left === right || left === "?" || right === "?";
      next.push(Boolean(isOpen ? row[at] || row[at + 1] || next[at] : isSame && row[at]));
    }
    row = next;
  }
  return row.at(-1) === true;
}

/** The spellings of `*.{ts,tsx}`. Null if there are too many to try. */
function withoutBraces(path: string): string[] | null {
  const [open, done] = [[path], [] as string[]];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const braces = /\{([^{}]*)\}/.exec(next);
    if (!braces) done.push(next);
    else for (const choice of (braces[1] ?? "").split(",")) open.push(next.replace(braces[0], () => choice));
    if (open.length + done.length > MAX_SPELLINGS) return null;
  }
  return done;
}

/**
 * Whether a part of the path is one of these names, or has wildcards or braces that could make it one. Letter case does not count,
 * since many file systems ignore it. As in the shell, a wildcard at the start finds no hidden file, and `**` names nothing.
 */
export function mayMatch(path: string, names: string[]): boolean {
  const spellings = path.length <= MAX_PATH_LENGTH && withoutBraces(path);
  if (!spellings) return true;
  const parts = [...new Set(spellings.flatMap((each) => each.split(/[/\\]/)))].filter(
    (part) => part !== "" && part !== "**",
  );
  return parts.some((part) =>
    names.some((name) => {
      if (part.length > MAX_NAME_LENGTH) return true;
      return !(name.startsWith(".") && /^[*?]/.test(part)) && overlap(tokensOf(part), tokensOf(name));
    }),
  );
}
