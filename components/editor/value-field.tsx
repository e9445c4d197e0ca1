import { useEffect, useId, useMemo, useRef, useState } from "react";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { readString } from "@/components/values/members";
import { isUnlisted, memberShapes, type Shape, VALUE_TYPES, wordOf } from "@/components/values/shapes";
import { lastWordOf, TEXT_LABELS, type TextKind, textKindOf } from "@/components/values/text-kind";
import { MASK } from "@/lib/masking/types";
import type { Issue } from "@/lib/reviews/types";
import { blankOf, chooseShape, reshape } from "./choose-shape";
import { ChoiceControl, focusControl, JsonControl, MaskControl, NumberControl, TextControl } from "./controls";
import { FieldHeader, ShapePicker } from "./field-header";
import { IssueList } from "./issue-list";
import { MemberFields } from "./member-fields";
import { MAX_FORM_DEPTH } from "./source";
import { nameOf, rulesOf, typeName } from "./words";

const FIRST_OF_DESCRIPTION = 400;
const WHOLE_MASK = new RegExp(`^"${MASK}(?:#[\\d.]+)?"$`);
const PROSE = /^(?:body|content|message|description|text|comment|notes?|prompt|instructions|reason|rationale|script)$/;

export interface ValueFieldProps {
  path: string[];
  parent: Shape;
  /** Undefined for a required field that is not there. */
  source: string | undefined;
  /** What the call has in this place, if anything. */
  original: string | undefined;
  required: boolean;
  /** At this value or inside it. */
  issues: Issue[];
  /** About how many fields may open inside it. */
  room: number;
  locked: boolean;
  justAdded: boolean;
  onChange: (source: string) => void;
  onRemove?: () => void;
}

function kindOf(source: string | undefined, path: string[], shape: Shape): TextKind | null {
  const name = path.at(-1) ?? "";
  const text = source?.startsWith('"') ? readString(source) : "";
  return textKindOf(text, name, shape) ?? (PROSE.test(lastWordOf(name)) ? "text" : null);
}

export function ValueField(props: ValueFieldProps) {
  const { path, parent, source, original, issues, locked } = props;
  const id = useId();
  const key = path.at(-1) ?? "";
  const label = nameOf(path);
  const shapes = useMemo(() => memberShapes(parent, key), [parent, key]);
  const [picked, setPicked] = useState<Shape>();
  // A mask is a string, whatever it stands for.
  const masked = source !== undefined && source === original && WHOLE_MASK.test(source);
  const shape = useMemo(
    () => chooseShape(shapes, masked ? undefined : source, picked),
    [shapes, masked, source, picked],
  );
  const nested = shape.type === "object" || shape.type === "array";
  const asJson = path.length > MAX_FORM_DEPTH;
  const grouped = nested && !asJson && !masked;

  // A field does not turn into another kind while it is typed in.
  const [kind, setKind] = useState(() => kindOf(source, path, shape));
  if (kind === null && shape.type === "string" && source?.includes("\\n") && readString(source).includes("\n"))
    setKind("text");

  const box = useRef<HTMLDivElement>(null);
  const [visits, setVisits] = useState(Number(props.justAdded));
  useEffect(() => {
    if (visits === 0) return;
    box.current?.focus();
    focusControl(box.current);
  }, [visits]);

  function write(next: string) {
    setPicked(shape);
    props.onChange(next);
  }
  /** For a button that goes once it is pressed. */
  function writeAndFocus(next: string) {
    props.onChange(next);
    setVisits(visits + 1);
  }
  function undo() {
    setPicked(undefined);
    if (original !== undefined) writeAndFocus(original);
  }

  const control = {
    source,
    id,
    label,
    locked,
    describedBy: `${id}-about`,
    invalid: issues.length > 0,
    onChange: write,
  };
  const changed = original !== undefined && source !== original;
  const description = wordOf(shape, "description");
  const rules = rulesOf(shape);
  const isText = shape.type === "string" && !masked && !asJson;
  const code = isText && kind && kind !== "text" ? TEXT_LABELS[kind] : "";
  const pickable = !masked && !asJson && (shapes.length > 1 || !shapes.includes(shape));
  const anyType = shapes.length === VALUE_TYPES.length;

  return (
    <div ref={box} tabIndex={-1} className="min-w-0 space-y-1">
      <FieldHeader
        controlId={id}
        name={key}
        label={label}
        note={[
          props.required && (source === undefined ? "required, not set" : "required"),
          pickable && code.toLowerCase() !== key && code,
        ]
          .filter(Boolean)
          .join(", ")}
        unlisted={isUnlisted(parent, key)}
        changed={changed && !grouped}
        onAdd={source === undefined && blankOf(shape)[0] !== "?" ? () => writeAndFocus(blankOf(shape)) : undefined}
        onUndo={changed ? undo : undefined}
        onRemove={props.onRemove}
      >
        {pickable ? (
          <ShapePicker
            label={label}
            shapes={shapes}
            shape={shape}
            onPick={(next) => {
              setPicked(next);
              setKind(kindOf(undefined, path, next));
              props.onChange(reshape(source, next, path.length));
            }}
          />
        ) : (
          !(masked && anyType) && (
            <span className="truncate px-1.5 text-muted">{asJson ? "JSON" : code || typeName(shape)}</span>
          )
        )}
      </FieldHeader>
      {masked ? (
        <MaskControl label={label} onReplace={() => writeAndFocus(blankOf(shape))} />
      ) : asJson ? (
        <JsonControl {...control} />
      ) : isText ? (
        <TextControl {...control} kind={kind} />
      ) : shape.type === "number" ? (
        <NumberControl {...control} />
      ) : shape.type === "null" ? (
        <p className="rounded-md border bg-subtle px-2.5 py-[5px] font-mono text-muted italic">{source ?? "not set"}</p>
      ) : (
        !nested && <ChoiceControl {...control} shape={shape} />
      )}
      <div id={`${id}-about`} className="space-y-1 text-xs text-muted empty:hidden">
        {!grouped && <IssueList issues={issues} depth={path.length} />}
        {isText && source?.includes(MASK) && <p>Part of this is masked. Leave it as it is, or type all of it again.</p>}
        {(description || rules) && (
          <p>
            {rules && <AgentLine text={`${rules} `} className="font-medium" />}
            <AgentText text={description} firstPiece={FIRST_OF_DESCRIPTION} />
          </p>
        )}
      </div>
      {grouped && (
        <MemberFields
          key={shapes.indexOf(shape)}
          path={path}
          shape={shape}
          source={source ?? blankOf(shape)}
          original={original}
          issues={issues}
          room={props.justAdded ? undefined : props.room}
          locked={locked}
          onChange={write}
        />
      )}
    </div>
  );
}
