import type { Argument } from "./types";

/** The options of a program that only read. Any other makes its command unknown, and so does an abbreviation. */
export interface OptionSyntax {
  /** Letters that take no value, and those that take one. */
  flags?: string;
  valued?: string;
  /** Long names, with spaces between them. One that ends in `=` needs a value, and any other may have one after `=`. */
  long?: string;
  /** It takes a number as an option, as in `head -5`. */
  count?: true;
  /** None of its options, listed or not, changes anything. So it is no harm if a wildcard turns into one. */
  harmless?: true;
}

export interface Options {
  /** By name without the hyphens, with each value that was given. */
  given: Map<string, string[]>;
  operands: Argument[];
}

/** A wildcard at the start may find a file whose name reads as an option. */
export const mayBeOption = ({ value, sort }: Argument): boolean => sort === "pattern" && /^[-*?[]/.test(value);

/** Null if a word is not understood. Options count anywhere before `--`, as GNU's programs take them. */
export function readOptions(args: Argument[], syntax: OptionSyntax): Options | null {
  const { flags = "", valued = "", harmless } = syntax;
  const long = syntax.long?.split(/\s+/) ?? [];
  const options: Options = { given: new Map(), operands: [] };
  const rest = args.toReversed();

  function note(name: string, value: string | undefined): boolean {
    if (value !== undefined) options.given.set(name, [...(options.given.get(name) ?? []).slice(-99), value]);
    return value !== undefined;
  }
  /** Versions of a program differ in which options take a value, so no value may look like an option itself. */
  function nextValue(): string | undefined {
    const next = rest.pop();
    return next?.sort === "literal" && (harmless || !/^-\D/.test(next.value)) ? next.value : undefined;
  }
  function readLong(word: string): boolean {
    const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (long.includes(`${name}=`)) return note(name, value ?? nextValue());
    return long.includes(name) && note(name, value ?? "");
  }
  function readLetters(word: string): boolean {
    if (syntax.count && /^-\d+$/.test(word)) return true;
    for (let at = 1; at < word.length; at++) {
      const letter = word.charAt(at);
      if (valued.includes(letter)) return note(letter, word.slice(at + 1) || nextValue());
      if (!flags.includes(letter)) return false;
      note(letter, "");
    }
    return true;
  }

  for (let arg = rest.pop(); arg; arg = rest.pop()) {
    const { value, sort } = arg;
    if (sort === "unknown") return null;
    if (value === "--") {
      const operands = [...options.operands, ...rest.reverse()];
      return operands.some((each) => each.sort === "unknown") ? null : { given: options.given, operands };
    }
    if (mayBeOption(arg) && !harmless) return null;
    if (!value.startsWith("-") || value === "-") options.operands.push(arg);
    else if (!(value.startsWith("--") ? readLong(value) : readLetters(value))) return null;
  }
  return options;
}
