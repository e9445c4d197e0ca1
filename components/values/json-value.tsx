"use client";

import { ChevronRight } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { parseStored } from "@/lib/base/json/parse";
import { toPointer } from "@/lib/base/json/pointer";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { formatCount } from "@/lib/base/text";
import type { JsonText } from "@/lib/reviews/types";
import { AgentText } from "./agent-text";
import { memberShapes, type Shape, shapesOfSchema, typeOfValue } from "./shapes";
import { ShowMore } from "./show-more";
import { TextBlock } from "./text-block";
import { textKindOf } from "./text-kind";

const FIRST_MEMBERS = 100;
/** A nested value that holds more values than this starts folded. */
const OPEN_SIZE = 80;

type Container = JsonObject | Json[];

interface Place {
  value: Container;
  shape?: Shape;
  pointer: string;
  unlisted?: string[];
}

const shapeFor = (value: Json, shapes: Shape[]) => shapes.find((shape) => shape.type === typeOfValue(value));
const sizeOf = (value: Container) => (isObject(value) ? value.size : value.length);
const isContainer = (value: Json): value is Container => isObject(value) || Array.isArray(value);
const hasMembers = (value: Json): value is Container => isContainer(value) && sizeOf(value) > 0;

/** What is left of `budget` after counting the values inside. It stops once that is below zero. */
function spend(value: Json, budget: number): number {
  let left = budget - 1;
  if (!isContainer(value)) return left;
  for (const item of value.values()) {
    if (left < 0) break;
    left = spend(item, left);
  }
  return left;
}

/** Strings are in quotes, and everything else is bold, so that "5" and "true" never pass for 5 and true. */
function Leaf({ value }: { value: Json }) {
  if (typeof value === "string") {
    return <AgentText mono text={value} className="quoted" />;
  }
  if (isNumber(value)) return <AgentText mono text={value.digits} className="font-semibold" />;
  if (isContainer(value))
    return <span className="text-muted">{isObject(value) ? "{ } no fields" : "[ ] empty list"}</span>;
  return <span className="font-semibold italic">{String(value)}</span>;
}

function Nested(place: Place) {
  const { value } = place;
  const [open, setOpen] = useState(() => spend(value, OPEN_SIZE) >= 0);
  const size = sizeOf(value);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={cn(
          "-my-0.5 -ml-1 inline-flex h-6 items-center gap-0.5 rounded-sm pr-1 align-top font-sans text-xs hover:bg-selected",
          open ? "text-muted" : "font-medium text-warning",
        )}
      >
        <ChevronRight aria-hidden className={cn("size-3.5", open && "rotate-90")} />
        {formatCount(size)} {isObject(value) ? "field" : "item"}
        {size !== 1 && "s"}
        {!open && ", folded"}
      </button>
      {open && (
        <div className="mt-1 ml-0.5 border-l pl-3">
          <Members {...place} />
        </div>
      )}
    </>
  );
}

function Members({ value, shape, pointer, unlisted, ruled = false }: Place & { ruled?: boolean }) {
  const [limit, setLimit] = useState(FIRST_MEMBERS);
  const members: [string | number, Json][] = [];
  for (const member of value.entries()) {
    if (members.length === limit) break;
    members.push(member);
  }
  const left = sizeOf(value) - members.length;
  return (
    <div className="@container min-w-40">
      <dl className={cn("grid grid-cols-[fit-content(40%)_minmax(0,1fr)]", ruled && "divide-y")}>
        {members.map(([key, item]) => {
          const itemShape = shape && shapeFor(item, memberShapes(shape, String(key)));
          const itemPointer = pointer + toPointer([key]);
          const kind = typeof item === "string" && item !== "" && textKindOf(item, String(key), itemShape);
          // In a narrow place, a value that is long, nested or has a long key takes the full width, under its key.
          const wide =
            hasMembers(item) || kind || String(key).length > 14 || (typeof item === "string" && item.length > 40);
          return (
            <div
              key={key}
              className={cn(
                "col-span-2 grid grid-cols-subgrid gap-x-4",
                ruled ? "py-1.5 first:pt-0 last:pb-0" : "py-0.5",
              )}
            >
              <dt className={cn("text-muted", ruled && "@lg:min-w-28", wide && "@max-sm:col-span-2")}>
                {key === "" ? <i className="font-sans">empty key</i> : <AgentText mono text={String(key)} />}
                {unlisted?.includes(itemPointer) && (
                  <Badge tone="warning" className="mt-0.5 flex w-fit">
                    not in the schema
                  </Badge>
                )}
              </dt>
              <dd className={cn("min-w-0", wide && "@max-sm:col-span-2")}>
                {kind ? (
                  <TextBlock text={item} kind={kind} />
                ) : hasMembers(item) ? (
                  <Nested value={item} shape={itemShape} pointer={itemPointer} unlisted={unlisted} />
                ) : (
                  <Leaf value={item} />
                )}
              </dd>
            </div>
          );
        })}
      </dl>
      {left > 0 && (
        <ShowMore
          left={left}
          noun={isObject(value) ? "field" : "item"}
          onClick={() => setLimit(limit + Math.min(limit * 2, 2000))}
        />
      )}
    </div>
  );
}

interface JsonValueProps {
  json: JsonText;
  /** It helps to tell SQL, commands and patches from other text. */
  schema?: JsonText | null;
  /** Pointers to the members that are marked as not in the schema. */
  unlisted?: string[];
  className?: string;
}

/** JSON laid out for reading: fields in their own order, with every digit. */
export const JsonValue = memo(function JsonValue({ json, schema, unlisted, className }: JsonValueProps) {
  const value = useMemo(() => parseStored(json), [json]);
  const shape = useMemo(() => (schema ? shapeFor(value, shapesOfSchema(schema)) : undefined), [schema, value]);
  return (
    <div className={cn("min-w-0 overflow-x-auto font-mono text-[0.78125rem]/5", className)}>
      {hasMembers(value) ? (
        <Members value={value} shape={shape} pointer="" unlisted={unlisted} ruled />
      ) : (
        <Leaf value={value} />
      )}
    </div>
  );
});
