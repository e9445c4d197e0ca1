import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { commonEnds } from "@/components/values/common-ends";
import type { TextKind } from "@/components/values/text-kind";
import { hiddenCharacters, jsonColours, patchLines, theme } from "./code-look";
import type { Mark } from "./problems";
import { LARGE_TEXT } from "./source";

export interface CodeOptions {
  value: string;
  mode: TextKind | "json";
  label: string;
  describedBy: string;
  invalid: boolean;
  locked: boolean;
  /** Left out while they are being worked out. The last ones then move with the text. */
  marks?: Mark[];
  onChange: (value: string) => void;
}

export type CodeView = ReturnType<typeof createCodeView>;

/** A string keeps its line ends. Where they are mixed, each carriage return is a marked character. */
function lineEnds(text: string): Extension {
  const end = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
  return [
    EditorState.lineSeparator.of(end),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, end)),
  ];
}

const settingsOf = ({ mode, value, label, describedBy, invalid, locked }: CodeOptions) => ({
  coloured: mode === "json" && value.length <= LARGE_TEXT,
  patch: mode === "patch",
  locked,
  attributes: { "aria-label": label, "aria-describedby": describedBy, "aria-invalid": String(invalid), tabindex: "0" },
});

const JSON_SUPPORT = [json(), jsonColours];

/** Tab, Escape and Cmd/Ctrl+Enter have no binding here, so they do what they do in any other field. */
export function createCodeView(parent: HTMLElement, first: CodeOptions) {
  const settings = new Compartment();
  let options = first;
  let text = first.value;

  function configure(): Extension {
    const { coloured, patch, locked, attributes } = settingsOf(options);
    return [
      coloured ? JSON_SUPPORT : [],
      patch ? patchLines : [],
      EditorState.readOnly.of(locked),
      EditorView.contentAttributes.of(attributes),
    ];
  }

  const createState = () =>
    EditorState.create({
      doc: text,
      extensions: [
        options.mode === "json"
          ? lineNumbers()
          : [lineEnds(text), keymap.of([{ key: "Enter", run: insertNewline, shift: insertNewline }])],
        keymap.of([...standardKeymap, ...historyKeymap]),
        history(),
        theme,
        hiddenCharacters,
        EditorView.lineWrapping,
        settings.of(configure()),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (!docChanged || transactions.some((change) => change.annotation(Transaction.remote))) return;
          text = state.sliceDoc();
          options.onChange(text);
        }),
      ],
    });

  const view = new EditorView({ parent, state: createState() });

  function show(value: string): void {
    const old = text;
    text = value;
    if (options.mode !== "json") {
      view.setState(createState());
      return;
    }
    const { head, tail } = commonEnds(old, value);
    view.dispatch({
      changes: { from: head, to: old.length - tail, insert: value.slice(head, value.length - tail) },
      annotations: Transaction.remote.of(true),
    });
    // Only the editor's own box follows an edit made in the form. The page stays where it is.
    view.requestMeasure({
      read: () => view.lineBlockAt(Math.min(head, view.state.doc.length)).top,
      write(top) {
        const box = view.scrollDOM;
        if (top < box.scrollTop || top > box.scrollTop + box.clientHeight - 40)
          box.scrollTop = top - box.clientHeight / 2;
      },
    });
  }

  function mark(marks: Mark[]): void {
    view.dispatch(
      setDiagnostics(
        view.state,
        marks.map((one) => ({ ...one, severity: "error" })),
      ),
    );
  }

  if (first.marks?.length) mark(first.marks);
  return {
    update(next: CodeOptions): void {
      const previous = options;
      options = next;
      if (next.value !== text) show(next.value);
      if (JSON.stringify(settingsOf(next)) !== JSON.stringify(settingsOf(previous))) {
        view.dispatch({ effects: settings.reconfigure(configure()) });
      }
      if (next.marks && next.marks !== previous.marks) mark(next.marks);
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
