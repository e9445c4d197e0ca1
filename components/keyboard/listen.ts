// Joins the model to the browser. It hears each key before any field, form or dialog does.
import { flushSync } from "react-dom";
import { commandFor, currentWait, onWaitEnd } from "./commands";
import { focusAtEnd, isTyping, keyOf, PALETTE_KEY } from "./keys";
import { type Input, interpret, LONE_MS, type Reason, type Scene, START } from "./model";
import { COMMIT_KEY } from "./one-step";
import { singleKeys } from "./preference";

/** What the user is told: why a key was dropped, or what waits for a form. */
export type Signal = { dropped: Reason } | { held: string };

const DIALOG = "[role=dialog], [role=alertdialog]";
const FORM = `form[data-decision], ${DIALOG}`;

let state = START;
let silence: number | undefined;
let signal: (signal: Signal | null) => void = () => {};

function sceneNow(): Scene {
  const focused = document.activeElement;
  return {
    field: isTyping(focused) && !focused?.matches("[readonly], [aria-readonly=true]"),
    form: document.querySelector(FORM) !== null,
    // A dialog pauses the commands behind it for as long as it is open.
    wait: document.querySelector(DIALOG) ? null : currentWait(),
  };
}

/** Says whether the browser may still act on the input. */
function send(input: Input): boolean {
  const [after, effect] = interpret(state, input, sceneNow());
  state = after;
  if (effect.do === "drop") signal({ dropped: effect.because });
  if (effect.do === "keep" && state.run.of === "held") signal({ held: state.run.text });
  if (effect.do === "keep" && state.run.of === "lone") {
    clearTimeout(silence);
    silence = window.setTimeout(() => send({ type: "silence" }), LONE_MS);
  }
  if (effect.do === "run") {
    const command = commandFor(effect.key);
    signal(null);
    // What the command opens has the focus before the next key is read.
    if (command && !command.disabled) flushSync(() => command.run(effect.text));
  }
  return effect.do === "pass";
}

/** The form of this key opens as soon as it can, with whatever is typed until then. */
export const holdForm = (key: string): void => void send({ type: "hold", key });

/** For a form that has just opened with text in it. Ctrl+Enter asks before it sends that. */
export const doubtForm = (): void => void send({ type: "filled" });

/** Null for a key that types nothing. An accent or an input method types later, so its text is empty. */
function textOf(event: KeyboardEvent): string | null {
  if (event.isComposing || event.key === "Dead" || event.key === "Process") return "";
  const chord = event.ctrlKey || event.metaKey || (event.altKey && /^\w$/.test(event.key));
  return [...event.key].length === 1 && (!chord || event.getModifierState("AltGraph")) ? event.key : null;
}

function inputOf(event: KeyboardEvent): Input | null {
  const { repeat, timeStamp: at } = event;
  const key = keyOf(event);
  const text = textOf(event);
  if (text !== null) {
    // With single keys off, a letter is text and nothing else.
    if (!singleKeys.get()) return { type: "character", key: text === " " ? text : "", text, at, repeat };
    const found = commandFor(key);
    const command = found && { stake: found.stake ?? "view", disabled: found.disabled ?? false };
    return { type: "character", key, text, at, repeat, command };
  }
  if (key === COMMIT_KEY) return { type: "commit" };
  if (event.key === "Enter") return { type: "enter", at };
  if (event.key === "Backspace") return { type: "backspace" };
  if (event.key === "Tab") return { type: "tab" };
  return event.key === "Escape" || key === PALETTE_KEY ? { type: "leave" } : null;
}

/** Text that is typed on a form's radio button, or on any other part of it, goes to its first field. */
function focusFieldOfForm(): void {
  const focused = document.activeElement;
  if (isTyping(focused) || focused?.closest("[data-editor]")) return;
  const field = focused?.closest("form[data-decision]")?.querySelector("[data-text]:not([readonly])");
  if (field) focusAtEnd(field);
}

/** Returns the function that stops it. While `isAway`, the keys are for the palette or the help. */
export function listen(onSignal: typeof signal, isAway: () => boolean): () => void {
  signal = onSignal;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };

  function onKeyDown(event: KeyboardEvent) {
    // A browser that fills in a form sends this event with no key. A menu has keys of its own.
    if (!event.key || isAway() || document.querySelector("[role=menu]")) return;
    const input = inputOf(event);
    if (!input) return;
    if (input.type === "character" && input.text !== " ") focusFieldOfForm();
    if (send(input) || input.type === "leave" || input.type === "tab") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function onKeyUp(event: KeyboardEvent) {
    // The time of hearing it, so that a page that was busy does not take its own delay for the typist's pause.
    if (event.key && textOf(event) !== null) send({ type: "release", at: performance.now() });
  }
  function onClick({ target }: MouseEvent) {
    send({ type: "click", inForm: target instanceof Element && target.closest(FORM) !== null });
  }

  addEventListener("keydown", onKeyDown, options);
  addEventListener("keyup", onKeyUp, options);
  addEventListener("click", onClick, options);
  const stopWaiting = onWaitEnd(() =>
    send({ type: "scene", mayOpenHeld: state.run.of === "held" && commandFor(state.run.key)?.disabled === false }),
  );
  return () => {
    listening.abort();
    stopWaiting();
    clearTimeout(silence);
    state = START;
  };
}
