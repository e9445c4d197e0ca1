// Commands that run other commands. None of them counts as reading, but a rule or a person should see what they run.
import type { Argument } from "./types";

/** For each, the letters of its options that take a value. */
const WRAPPERS: Record<string, string> = {
  builtin: "",
  command: "",
  doas: "u",
  env: "uC",
  exec: "a",
  nice: "n",
  nohup: "",
  sudo: "ugCDhp",
  time: "fo",
  timeout: "ks",
  watch: "n",
  xargs: "adEILnPs",
};
const SHELLS = /^(?:ba|da|k|z)?sh$/;

const FROM_INPUT: Argument = { value: "what it is given", sort: "unknown" };

function wrapped(program: string, args: Argument[]): Argument[] {
  const valued = WRAPPERS[program] ?? "";
  let at = 0;
  for (let word = args[0]?.value; word !== undefined && /^-|^\w+=|^\d/.test(word); word = args[at]?.value) {
    at += word.length === 2 && word.startsWith("-") && valued.includes(word.charAt(1)) ? 2 : 1;
  }
  const command = args.slice(at);
  return program === "xargs" && command.length ? [...command, FROM_INPUT] : command;
}

function executed(args: Argument[]): Argument[][] {
  const commands: Argument[][] = [];
  let open: Argument[] | null = null;
  for (const arg of args) {
    if (open && /^[;+]$/.test(arg.value)) open = null;
    else if (open) open.push(arg.value.includes("{}") ? { value: "what it finds", sort: "unknown" } : arg);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(arg.value)) {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}

/** The commands that one runs, as their words, and the script that it runs. */
export function innerOf(program: string, args: Argument[]): { commands: Argument[][]; script?: Argument } {
  if (Object.hasOwn(WRAPPERS, program)) return { commands: [wrapped(program, args)] };
  if (program === "find") return { commands: executed(args) };
  if (program === "eval") {
    const sort = args.every((arg) => arg.sort === "literal") ? "literal" : "unknown";
    return { commands: [], script: { value: args.map(({ value }) => value).join(" "), sort } };
  }
  const flag = SHELLS.test(program) ? args.findIndex(({ value }) => /^-[a-z]*c[a-z]*$/.test(value)) : -1;
  return { commands: [], script: flag < 0 ? undefined : args[flag + 1] };
}
