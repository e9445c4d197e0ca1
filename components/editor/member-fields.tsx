import { ChevronRight } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { type Member, sourceOf, splitMembers } from "@/components/values/members";
import { memberShapes, requiredOf, type Shape } from "@/components/values/shapes";
import { toPath } from "@/lib/base/json/pointer";
import { formatCount } from "@/lib/base/text";
import type { Issue } from "@/lib/reviews/types";
import { AddField, AddItem } from "./add-member";
import { chooseShape, reshape } from "./choose-shape";
import { IssueList } from "./issue-list";
import { PAGE_SIZE, Pager } from "./pager";
import { addMember, removeMember, replaceMember } from "./source";
import { ValueField } from "./value-field";
import { nameOf } from "./words";

/** About how many fields open by themselves, however many values there are. */
const ROOM = 200;

interface MemberFieldsProps {
  path: string[];
  shape: Shape;
  source: string;
  original: string | undefined;
  issues: Issue[];
  room?: number;
  locked: boolean;
  onChange: (source: string) => void;
}

interface Row {
  key: string;
  member?: Member;
}

/** The members in their order, then the required fields that were missing. These stay last once they are filled in. */
function rowsOf(members: Member[], required: string[], late: string[]): Row[] {
  const wanted = new Map<string, Member | undefined>([...late, ...required].map((key) => [key, undefined]));
  const rows: Row[] = [];
  for (const member of members) {
    if (late.includes(member.key) && !wanted.get(member.key)) wanted.set(member.key, member);
    else {
      rows.push({ key: member.key, member });
      if (!wanted.get(member.key)) wanted.delete(member.key);
    }
  }
  for (const [key, member] of wanted) if (member || required.includes(key)) rows.push({ key, member });
  return rows;
}

/** The fields of an object, or the items of a list. */
export function MemberFields({
  path,
  shape,
  source,
  original,
  issues,
  room = ROOM,
  locked,
  onChange,
}: MemberFieldsProps) {
  const isList = shape.type === "array";
  const members = useMemo(() => splitMembers(source), [source]);
  const originals = useMemo(
    () => (original?.[0] === (isList ? "[" : "{") ? splitMembers(original) : []),
    [original, isList],
  );
  const required = isList ? [] : requiredOf(shape);
  const [late] = useState(() => rowsOf(members, required, []).flatMap((row) => (row.member ? [] : [row.key])));
  const rows = rowsOf(members, required, late);

  const [opened, setOpened] = useState(false);
  const [fits] = useState(Math.min(rows.length, PAGE_SIZE) <= room);
  const [wantedPage, setPage] = useState(0);
  const [added, setAdded] = useState<string | null>(null);
  // Items are known by their index, so after a removal each must start afresh.
  const [removals, setRemovals] = useState(0);
  const box = useRef<HTMLFieldSetElement>(null);

  const open = fits || opened;
  const page = Math.max(0, Math.min(wantedPage, Math.ceil(rows.length / PAGE_SIZE) - 1));
  const shown = open ? rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) : [];
  const keyOf = (issue: Issue) => toPath(issue.pointer)[path.length];
  const label = nameOf(path) || "the arguments";
  const append = (key: string, value: string) =>
    onChange(addMember(source, members, isList ? null : key, value, path.length));

  function add(key: string) {
    const shapes = memberShapes(shape, key);
    const last = isList ? members.at(-1) : undefined;
    // A new item is of the same kind as the one before it, where the schema allows that.
    const like = chooseShape(shapes, last && sourceOf(source, last), undefined);
    const blank = shapes.includes(like) ? like : chooseShape(shapes, undefined, undefined);
    append(key, reshape(undefined, blank, path.length + 1));
    setAdded(key);
    setPage(
      Math.floor(
        (members.length - late.filter((one) => members.some((member) => member.key === one)).length) / PAGE_SIZE,
      ),
    );
  }

  function remove(member: Member) {
    onChange(removeMember(source, members, member));
    setAdded(null);
    if (isList) setRemovals(removals + 1);
    box.current?.focus({ preventScroll: true });
  }

  function originalOf(key: string): string | undefined {
    const was = isList ? originals[Number(key)] : originals.find((member) => member.key === key);
    if (!was || original === undefined) return undefined;
    const text = sourceOf(original, was);
    // Once an item has gone, another may be in its place.
    const now = members[Number(key)];
    const moved = isList && (removals > 0 || members.length < originals.length);
    return moved && (!now || sourceOf(source, now) !== text) ? undefined : text;
  }

  return (
    <fieldset
      ref={box}
      tabIndex={-1}
      aria-label={path.length ? label : "Arguments, as a form"}
      className={cn(
        "min-w-0 space-y-3",
        path.length > 0 && "ml-0.5 space-y-2 border-l border-control/40 pl-2.5 md:pl-3",
      )}
    >
      {!open && (
        <Button
          size="sm"
          onClick={() => {
            setOpened(true);
            box.current?.focus();
          }}
        >
          <ChevronRight aria-hidden />
          Show {formatCount(rows.length)} {isList ? "item" : "field"}
          {rows.length !== 1 && "s"}
        </Button>
      )}
      {open && rows.length > PAGE_SIZE && (
        <Pager
          label={label}
          page={page}
          count={rows.length}
          onChange={(next) => {
            setPage(next);
            setAdded(null);
          }}
        />
      )}
      {shown.map(({ key, member }, index) => (
        <ValueField
          key={`${removals} ${shown.findIndex((row) => row.key === key) === index ? "" : index} ${key}`}
          path={[...path, key]}
          parent={shape}
          source={member && sourceOf(source, member)}
          original={originalOf(key)}
          required={required.includes(key)}
          issues={issues.filter((issue) => keyOf(issue) === key)}
          room={(opened ? ROOM : room) / shown.length + (path.length === 0 ? 10 : 0)}
          locked={locked}
          justAdded={key === added}
          onChange={(value) => (member ? onChange(replaceMember(source, member, value)) : append(key, value))}
          onRemove={member && !required.includes(key) ? () => remove(member) : undefined}
        />
      ))}
      <IssueList
        issues={issues.filter((issue) => !shown.some((row) => row.key === keyOf(issue)))}
        depth={path.length}
      />
      {open &&
        (isList ? (
          <AddItem label={label} shape={shape} count={members.length} onAdd={() => add(String(members.length))} />
        ) : (
          <AddField
            label={label}
            path={path}
            shape={shape}
            has={(key) => rows.some((row) => row.key === key)}
            onAdd={add}
          />
        ))}
    </fieldset>
  );
}
