"use client";

import { ChevronRight } from "lucide-react";
import { createContext, Fragment, memo, type ReactNode, use, useMemo, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { parseStored } from "@/lib/base/json/parse";
import { toPointer, valueAt } from "@/lib/base/json/pointer";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { formatCount } from "@/lib/base/text";
import type { JsonText } from "@/lib/reviews/types";
import { AgentLine, AgentText } from "./agent-text";
import { columnsOf } from "./columns";
import { memberShapes, type Shape, shapesOfSchema, typeOfValue } from "./shapes";
import { ShowMore } from "./show-more";
import { PairBlock, TextBlock } from "./text-block";
import { textKindOf } from "./text-kind";
import { textPairIn } from "./text-pair";

const FIRST_MEMBERS = 100;
/** A nested value that holds more values than this starts folded. */
const OPEN_SIZE = 80;

/** In characters. A wider list of objects is laid out field by field. */
const TABLE_WIDTH = 46;
/** A wider table stands under its key. */
const NARROW_TABLE = 29;

/** What a page has to say about the value at a pointer: a mark beside it, and a line under it. */
export interface Notes {
  mark(pointer: string, isCompact: boolean): ReactNode;
  remark(pointer: string): string | null;
}
const ValueNotes = createContext<Notes | undefined>(undefined);

function Remark({ text }: { text: string | null | undefined }) {
  return text && <AgentLine text={text} className="block font-sans text-xs text-muted select-none" />;
}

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

const isWideTable = (value: Json) =>
  Array.isArray(value) && columnsOf(value, TABLE_WIDTH) !== null && columnsOf(value, NARROW_TABLE) === null;

const holdsPair = (value: Json): boolean =>
  Array.isArray(value) ? holdsPair(value[0] ?? null) : isObject(value) && textPairIn(value) !== null;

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

function Table({ rows, columns, pointer }: { rows: Json[]; columns: string[]; pointer: string }) {
  const notes = use(ValueNotes);
  return (
    <table className="border-separate border-spacing-0">
      <thead className="text-left text-xs/5 text-muted">
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className="pr-3 font-normal last:pr-0">
              <AgentText mono text={column} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => {
          const at = (column: string) => pointer + toPointer([index, column]);
          const remark = columns.flatMap((column) => notes?.remark(at(column)) ?? []).join("; ");
          return (
            <Fragment key={index}>
              <tr>
                {columns.map((column) => (
                  <td key={column} className="pr-3 align-top last:pr-0">
                    <span className="flex items-start">
                      <Leaf value={valueAt(row, [column]) ?? null} />
                      {notes?.mark(at(column), true)}
                    </span>
                  </td>
                ))}
              </tr>
              {remark && (
                <tr>
                  <td colSpan={columns.length} className="pb-0.5">
                    <Remark text={remark} />
                  </td>
                </tr>
              )}
            </Fragment>
          );
        })}
      </tbody>
    </table>
  );
}

function Nested(place: Place) {
  const { value } = place;
  const [open, setOpen] = useState(() => spend(value, OPEN_SIZE) >= 0);
  const size = sizeOf(value);
  // A table has no place for the mark on a field that the schema does not list.
  const isListed = !place.unlisted?.some((pointer) => pointer.startsWith(`${place.pointer}/`));
  const columns = Array.isArray(value) && isListed && columnsOf(value, TABLE_WIDTH);
  if (columns) return <Table rows={value} columns={columns} pointer={place.pointer} />;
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
  const notes = use(ValueNotes);
  const found = useMemo(() => (isObject(value) ? textPairIn(value) : null), [value]);
  const pair =
    found && ![found.oldKey, found.newKey].some((key) => unlisted?.includes(pointer + toPointer([key]))) ? found : null;
  return (
    <div className="@container min-w-40">
      <dl className={cn("grid grid-cols-[fit-content(40%)_minmax(0,1fr)]", ruled && "divide-y")}>
        {members.map(([key, item]) => {
          const row = cn("col-span-2 grid grid-cols-subgrid gap-x-4", ruled ? "py-1 first:pt-0 last:pb-0" : "py-0.5");
          if (key === pair?.newKey) return null;
          if (key === pair?.oldKey) {
            return (
              <div key={key} className={row}>
                <dt className="col-span-2 text-muted">
                  <AgentText mono text={`${pair.oldKey} → ${pair.newKey}`} />
                </dt>
                <dd className="col-span-2 min-w-0">
                  <PairBlock {...pair} />
                </dd>
              </div>
            );
          }
          const itemShape = shape && shapeFor(item, memberShapes(shape, String(key)));
          const itemPointer = pointer + toPointer([key]);
          const kind = typeof item === "string" && item !== "" && textKindOf(item, String(key), itemShape);
          // In a narrow place, a value that is long, nested or has a long key takes the full width, under its key.
          const wide =
            hasMembers(item) || kind || String(key).length > 14 || (typeof item === "string" && item.length > 40);
          // Code, and edits that hold code, need the width more than they need a key beside them.
          const span =
            (kind && kind !== "text") || holdsPair(item) || isWideTable(item)
              ? "col-span-2"
              : wide && "@max-sm:col-span-2";
          return (
            <div key={key} className={row}>
              <dt className={cn("text-muted", ruled && "@lg:min-w-28", span)}>
                {key === "" ? <i className="font-sans">empty key</i> : <AgentText mono text={String(key)} />}
                {unlisted?.includes(itemPointer) && (
                  <Badge tone="warning" className="mt-0.5 flex w-fit">
                    not in the schema
                  </Badge>
                )}
              </dt>
              <dd className={cn("min-w-0", span)}>
                {kind ? (
                  <>
                    <TextBlock text={item} kind={kind} />
                    {notes?.mark(itemPointer, false)}
                  </>
                ) : hasMembers(item) ? (
                  <Nested value={item} shape={itemShape} pointer={itemPointer} unlisted={unlisted} />
                ) : (
                  <>
                    <span className="float-right">{notes?.mark(itemPointer, false)}</span>
                    <Leaf value={item} />
                    <Remark text={notes?.remark(itemPointer)} />
                  </>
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
  notes?: Notes;
  className?: string;
}

/** JSON laid out for reading: fields in their own order, with every digit. */
export const JsonValue = memo(function JsonValue({ json, schema, unlisted, notes, className }: JsonValueProps) {
  const value = useMemo(() => parseStored(json), [json]);
  const shape = useMemo(() => (schema ? shapeFor(value, shapesOfSchema(schema)) : undefined), [schema, value]);
  return (
    <div className={cn("min-w-0 overflow-x-auto font-mono text-[0.78125rem]/5", className)}>
      {hasMembers(value) ? (
        <ValueNotes value={notes}>
          <Members value={value} shape={shape} pointer="" unlisted={unlisted} ruled />
        </ValueNotes>
      ) : (
        <Leaf value={value} />
      )}
    </div>
  );
});
