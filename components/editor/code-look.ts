import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { LABEL_CLASS } from "@/components/values/marked-text";
import { PATCH_LINE_CLASS } from "@/components/values/text-kind";
import { codeOf, IN_VALUES } from "@/lib/base/hidden-characters";

class HiddenCharacter extends WidgetType {
  constructor(readonly character: string) {
    super();
  }

  override eq(other: HiddenCharacter): boolean {
    return other.character === this.character;
  }

  toDOM(): HTMLElement {
    const badge = document.createElement("span");
    badge.className = LABEL_CLASS;
    badge.title = "A character that cannot be seen";
    badge.textContent = codeOf(this.character);
    return badge;
  }
}

/** Looks only at what is in view. */
function decorating(options: ConstructorParameters<typeof MatchDecorator>[0]) {
  const matcher = new MatchDecorator(options);
  return ViewPlugin.define(
    (view) => ({
      decorations: matcher.createDeco(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.decorations = matcher.createDeco(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

export const hiddenCharacters = decorating({
  regexp: new RegExp(IN_VALUES),
  decoration: ([, hidden]) => (hidden ? Decoration.replace({ widget: new HiddenCharacter(hidden) }) : null),
});

export const patchLines = decorating({
  regexp: /^[-+@]/g,
  decorate(add, from, _to, [sign], view) {
    if (view.state.doc.lineAt(from).from === from) add(from, from, Decoration.line({ class: PATCH_LINE_CLASS[sign] }));
  },
});

export const jsonColours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.propertyName, tags.punctuation], color: "var(--muted)" },
    { tag: [tags.number, tags.bool, tags.null], color: "var(--info)", fontWeight: "600" },
  ]),
);

export const theme = EditorView.theme({
  "&": { minHeight: "0", flexGrow: "1" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.6", overflow: "auto", flexGrow: "1" },
  ".cm-content": { padding: "6px 0", caretColor: "var(--ink)", outline: "none" },
  ".cm-line": { padding: "0 10px" },
  ".cm-gutters": { backgroundColor: "var(--canvas)", color: "var(--muted)", borderColor: "var(--line)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 8px" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    backgroundColor: "var(--danger-soft)",
    textDecoration: "underline wavy var(--danger)",
    textUnderlineOffset: "3px",
  },
  ".cm-tooltip": { backgroundColor: "var(--surface)", borderColor: "var(--control)", borderRadius: "4px" },
  ".cm-diagnostic-error": { borderLeftColor: "var(--danger)" },
});
