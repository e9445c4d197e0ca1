import { useMemo, useState } from "react";
import { type Shape, shapesOfSchema } from "@/components/values/shapes";
import type { Issue, JsonText } from "@/lib/reviews/types";
import { chooseShape, reshape } from "./choose-shape";
import { ShapePicker } from "./field-header";
import { MemberFields } from "./member-fields";
import { isFormable } from "./source";

interface ArgumentsFormProps {
  schema: JsonText | null;
  text: string;
  original: string;
  issues: Issue[];
  locked: boolean;
  onChange: (text: string) => void;
}

/** The arguments as fields. It keeps no values of its own: each field is a piece of `text`. */
export function ArgumentsForm({ schema, text, original, issues, locked, onChange }: ArgumentsFormProps) {
  const shapes = useMemo(() => shapesOfSchema(schema ?? "{}").filter((shape) => shape.type === "object"), [schema]);

  // While the JSON is broken, the form holds still at the last text that it could show.
  const [formable, setFormable] = useState(original);
  const broken = useMemo(() => text !== formable && !isFormable(text), [text, formable]);
  if (!broken && text !== formable) setFormable(text);
  const source = formable.trim();

  const [picked, setPicked] = useState<Shape>();
  const chosen = useMemo(() => chooseShape(shapes, source, picked), [shapes, source, picked]);

  function write(next: string, shape: Shape) {
    if (locked || broken) return;
    setPicked(shape);
    setFormable(next);
    onChange(next);
  }

  return (
    <div className="relative min-w-0">
      {broken && (
        <div className="absolute inset-0 z-10">
          <p className="sticky top-2 mx-auto mt-2 w-fit rounded-md border bg-surface px-3 py-1.5 shadow-sm">
            The form waits until the JSON is one valid object.
          </p>
        </div>
      )}
      <div inert={broken} className="space-y-2 inert:opacity-40">
        {shapes.length > 1 && (
          <div className="flex items-center gap-1 text-xs text-muted">
            This tool takes several sets of arguments:
            <ShapePicker
              label="the arguments"
              shapes={shapes}
              shape={chosen}
              onPick={(shape) => write(reshape(source, shape, 0), shape)}
            />
          </div>
        )}
        <MemberFields
          path={[]}
          shape={chosen}
          source={source}
          original={original}
          issues={broken ? [] : issues}
          locked={locked}
          onChange={(next) => write(next, chosen)}
        />
      </div>
    </div>
  );
}
