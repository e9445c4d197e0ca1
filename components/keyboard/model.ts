// What a key means. A command and the first letter of a word are the same key, so the model looks at the keys around it.
// It knows no browser: `listen.ts` tells it what happened, and does what it answers. docs/operators.md has the rules in prose.

/** Keys that follow each other more closely than this may be one word. */
export const BEAT_MS = 400;
/** Text goes on through any shorter pause. */
export const PAUSE_MS = 1500;
/** The one key that waits for its review, together with the text after it. It can only lead to a rejection. */
export const HELD_KEY = "r";
/** A key that changes something with no form acts only after this long with no other key. */
export const LONE_MS = 1000;

/**
 * What would happen if a command's key were really a letter of a word.
 * - `view`: only the view changes, so these run at once and in any number.
 * - `text`: a field opens, and nothing that is sent from it lets an agent go on.
 * - `decision`: a form opens that Ctrl+Enter would commit.
 * - `change`: something changes with no such form, so the key must stand alone.
 */
export type Stake = "view" | "text" | "decision" | "change";

export interface Scene {
  /** The focus is where text can be typed. */
  field: boolean;
  /** A decision's form or a dialog is open. */
  form: boolean;
  /** While `saving`, no command runs. While `loading`, the review on screen cannot be decided yet. */
  wait: "saving" | "loading" | null;
}

export interface Character {
  type: "character";
  /** As commands spell it. */
  key: string;
  /** What it would type. */
  text: string;
  at: number;
  repeat: boolean;
  command?: { stake: Stake; disabled: boolean };
}

export type Input =
  | Character
  | { type: "release" | "enter"; at: number }
  | { type: "commit" | "backspace" | "tab" }
  /** Esc or the palette's key. */
  | { type: "leave" }
  | { type: "click"; inForm: boolean }
  /** A click asked for this key's form before it was ready. */
  | { type: "hold"; key: string }
  /** A form has opened with text from earlier in it, and nothing says how that got there. */
  | { type: "filled" }
  /** No key has followed the one that must stand alone. */
  | { type: "silence" }
  /** The scene has changed. */
  | { type: "scene"; mayOpenHeld: boolean };

/** The keys since the last pause, click, Tab, Esc or commit. */
type Run =
  | { of: "nothing" | "commands" | "typing" }
  /** Text that had nowhere to go. `only` is set while it is one key, pressed again and again. */
  | { of: "stray"; only?: string }
  | { of: "held"; key: string; text: string }
  | { of: "lone"; key: string };

export interface State {
  run: Run;
  /** When the last key went down or came up. */
  at: number;
  /** The letter that opened the form, until another follows it. */
  opener: string | null;
  /** The open form, or what it holds, may not be meant. */
  doubt: boolean;
  /** Ctrl+Enter has been refused for that doubt, and Tab now says that the form is meant. */
  asked: boolean;
}

export type Reason = "text" | "form" | "wait" | "unavailable" | "cancelled" | "doubt";

export type Effect =
  /** The key is the browser's. */
  | { do: "pass" }
  /** The key is used up. */
  | { do: "keep" }
  | { do: "run"; key: string; text?: string }
  | { do: "drop"; because: Reason };

type Outcome = [State, Effect];

const NOTHING: Run = { of: "nothing" };
const COMMANDS: Run = { of: "commands" };
const STRAY: Run = { of: "stray" };
const PASS: Effect = { do: "pass" };
const KEEP: Effect = { do: "keep" };
const drop = (because: Reason): Effect => ({ do: "drop", because });

export const START: State = { run: NOTHING, at: 0, opener: null, doubt: false, asked: false };

/** The run that a key pressed at `at` belongs to. */
function runAt({ run, at: last }: State, at: number, key?: string): Run {
  if (run.of === "held" || run.of === "lone") return run;
  const brief = run.of === "commands" || (run.of === "stray" && key !== undefined && run.only === key);
  return at - last < (brief ? BEAT_MS : PAUSE_MS) ? run : NOTHING;
}

function inField(state: State, run: Run, { text, at }: Character): State {
  // The start of this text was dropped, so the field has only the rest.
  if (run.of === "stray") return { ...state, run: STRAY, at, doubt: true };
  const next: State = { ...state, run: { of: "typing" }, at, opener: null };
  if (state.opener === null) return next;
  // Typists hesitate inside words, so only a long pause sets a note apart, or a beat and a capital.
  const gap = at - state.at;
  const apart = gap >= PAUSE_MS ? text !== " " : gap >= BEAT_MS && /^\p{Ll}\p{Lu}$/u.test(state.opener + text);
  return { ...next, doubt: state.doubt || !apart };
}

function onCharacter(state: State, input: Character, scene: Scene): Outcome {
  const { key, text, at, repeat, command } = input;
  const run = runAt(state, at, key);
  const to = (next: Run, effect: Effect, rest?: Partial<State>): Outcome => [
    { ...state, run: next, at, ...rest },
    effect,
  ];
  const stray = (because: Reason) =>
    to({ of: "stray", only: run.of === "nothing" ? key : undefined }, drop(because), { doubt: true });

  if (run.of === "held") return to({ ...run, text: repeat ? run.text : run.text + text }, KEEP);
  if (repeat && (state.run.of === "commands" || state.run.of === "lone")) return to(state.run, KEEP);
  if (scene.field) return [inField(state, run, input), PASS];
  if (run.of === "stray" || run.of === "typing" || run.of === "lone") return stray("text");
  // It presses the button that has the focus, or scrolls.
  if (key === " ") return to(run, PASS, { doubt: state.doubt || state.opener !== null });
  if (scene.form && scene.wait !== "saving") return stray("form");

  const follows = run.of === "commands";
  if (scene.wait && key === HELD_KEY) return to({ of: "held", key, text: "" }, KEEP, { opener: null, doubt: follows });
  if (!command) return stray(scene.wait ? "wait" : "text");
  if (command.disabled || scene.wait === "saving") {
    const because = scene.wait ? "wait" : "unavailable";
    return command.stake === "view" ? to(COMMANDS, drop(because)) : stray(because);
  }
  if (command.stake === "view" || command.stake === "text")
    return to(COMMANDS, { do: "run", key }, { doubt: follows && command.stake === "text" });
  if (follows) return stray("text");
  return command.stake === "change"
    ? to({ of: "lone", key }, KEEP)
    : to(COMMANDS, { do: "run", key }, { opener: text });
}

function onCommit(state: State, scene: Scene): Outcome {
  if (state.run.of === "held") return [state, drop("wait")];
  const next = { ...state, run: NOTHING };
  if (scene.wait === "saving" && !scene.field) return [next, drop("wait")];
  if (!scene.form) return [next, scene.field || state.run.of === "nothing" ? PASS : drop("text")];
  const doubt = state.doubt || state.run.of === "stray";
  return [{ ...next, opener: null, doubt, asked: doubt }, doubt ? drop("doubt") : PASS];
}

/** Ends what the scene no longer bears out. */
function inScene(state: State, { form, wait }: Scene): State {
  if (wait) return state;
  if (state.run.of === "held") return form ? { ...state, run: STRAY, doubt: true } : state;
  // Doubt is about one form, open or on its way, and ends with it.
  return form ? state : { ...state, opener: null, doubt: false, asked: false };
}

export function interpret(before: State, input: Input, scene: Scene): Outcome {
  const state = inScene(before, scene);
  const { run } = state;

  switch (input.type) {
    case "character":
      return onCharacter(state, input, scene);
    case "commit":
      return onCommit(state, scene);
    case "release":
      return [{ ...state, at: input.at }, PASS];
    case "backspace":
      return run.of === "held"
        ? [{ ...state, run: { ...run, text: [...run.text].slice(0, -1).join("") } }, KEEP]
        : // Whoever deletes the letter that opened a form took it for text.
          [{ ...state, doubt: state.doubt || state.opener !== null }, PASS];
    case "enter": {
      if (run.of === "held") return [{ ...state, run: { ...run, text: `${run.text}\n` } }, KEEP];
      const { of } = runAt(state, input.at);
      const doubt = state.doubt || state.opener !== null;
      if (scene.field) return [{ ...state, doubt, run: of === "stray" ? STRAY : NOTHING }, PASS];
      // In text it ends a line, and must not press the button that has the focus.
      return of === "nothing" || of === "commands"
        ? [state, PASS]
        : [{ ...state, run: STRAY, at: input.at }, drop("text")];
    }
    case "hold":
      return [{ ...START, run: { of: "held", key: input.key, text: "" } }, KEEP];
    case "filled":
      return [{ ...state, doubt: true }, PASS];
    case "silence":
      if (run.of !== "lone") return [state, PASS];
      return [
        { ...state, run: COMMANDS, opener: run.key },
        { do: "run", key: run.key },
      ];
    case "scene":
      if (before.run.of !== "held" || scene.wait) return [state, PASS];
      return run.of === "held" && input.mayOpenHeld
        ? [
            { ...state, run: { of: "typing" } },
            { do: "run", key: run.key, text: run.text },
          ]
        : [{ ...state, run: STRAY, doubt: true }, drop("text")];
    default: {
      // Whoever clicks in a form, or answers a refusal with Tab, has seen the form.
      const looked = input.type === "click" ? input.inForm : input.type === "tab" && state.asked;
      const effect = run.of === "held" || run.of === "lone" ? drop("cancelled") : PASS;
      return [looked ? START : { ...state, run: NOTHING }, effect];
    }
  }
}
