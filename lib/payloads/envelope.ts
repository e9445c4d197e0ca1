import { type Issue, LEVELS, type Level, type Option } from "@/db/types";
import { toPath, toPointer } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { Json, JsonObject } from "@/lib/base/json/value";
import { gates } from "@/lib/payloads/fields/common";
import { Findings } from "@/lib/payloads/fields/findings";
import type { Field, ValueOf } from "@/lib/payloads/fields/read-fields";
import { fold } from "@/lib/payloads/fields/spelling";
import type { Envelope } from "@/lib/payloads/kinds/reading";

/** An object in the body where gating fields may stand. */
export type Source = [pointer: string, object: JsonObject];

interface Said<T> {
  /** Each different readable value. */
  values: NonNullable<T>[];
  /** Something else was said too, and it cannot be known what. */
  doubt: boolean;
}

const WATCHED = new Set([...Object.keys(gates), "preconditions", "escalation_recommendation"].map(fold));

/** Every spelling of every gating field, wherever it stands. It reports what is unreadable, repeated or at odds. */
export class Gates {
  readonly findings = new Findings();
  private readonly posted = new Map<string, [pointer: string, value: Json][]>();
  /** The fields that are repeated, or hold a repeated key. */
  private readonly repeated = new Set<string>();

  constructor(sources: Source[], repeated: Set<string>) {
    for (const pointer of repeated) {
      const path = toPath(pointer).slice(0, 3);
      for (const index of path.keys()) this.repeated.add(fold(toPointer(path.slice(0, index + 1))));
    }
    for (const [base, object] of sources) {
      for (const [key, value] of object) {
        const name = fold(key);
        if (!WATCHED.has(name)) continue;
        if (!this.posted.has(name)) this.posted.set(name, []);
        this.posted.get(name)?.push([base + toPointer([key]), value]);
      }
    }
  }

  spellings(name: string): [pointer: string, value: Json][] {
    return this.posted.get(fold(name)) ?? [];
  }

  isRepeated(pointer: string): boolean {
    return this.repeated.has(fold(pointer));
  }

  read<T>(name: string, field: Field<T>): Said<T> {
    const values = new Map<string, NonNullable<T>>();
    let doubt = false;
    const report = ({ pointer, detail }: Issue) => {
      this.findings.flaw(pointer, detail);
      doubt = true;
    };
    for (const [pointer, posted] of this.spellings(name)) {
      if (this.isRepeated(pointer)) report({ pointer, detail: "A key is repeated, so one value was lost" });
      const inner = new Findings();
      const read = field.read(posted, pointer, inner);
      inner.issues.forEach(report);
      if (!read) report({ pointer, detail: `Expected ${field.expected}` });
      const value = read?.[1];
      if (value === null || value === undefined || posted === null) continue;
      values.set(JSON.stringify(value), value);
      if (values.size > 1) this.findings.flaw(pointer, `Another spelling of ${name} says something else`);
    }
    return { values: [...values.values()], doubt };
  }
}

export const highest = (levels: (Level | null | undefined)[]): Level | null =>
  LEVELS.find((level) => levels.includes(level)) ?? null;

type Gated = Omit<Envelope, "priority"> & { listed: Option[] };

/** Where a field is in doubt, the stricter reading holds. `defaultOption` is still as the agent wrote it. */
export function readEnvelope(posted: Gates): Gated {
  const said = <Name extends keyof typeof gates>(name: Name) =>
    posted.read(name, gates[name] as Field<ValueOf<(typeof gates)[Name]>>);
  const first = <T>({ values }: Said<T>) => values[0] ?? null;
  const certain = <T>({ values, doubt }: Said<T>, otherwise: T) =>
    doubt || values.length > 1 ? otherwise : (values[0] ?? null);
  const raised = ({ values, doubt }: Said<boolean | null>) => doubt || values.includes(true);

  const risk = said("risk_level");
  const timeouts = said("timeout_threshold").values;
  const recommendsReview = posted
    .spellings("escalation_recommendation")
    .some(
      ([pointer, value]) => posted.isRepeated(pointer) || fold(stringifyJson(value)).includes("humanreviewrequired"),
    );
  const flags = [raised(said("requires_approval")), raised(said("human_review_required"))];
  return {
    checkpointId: first(said("checkpoint_id")),
    sessionId: first(said("session_id")),
    taskId: first(said("task_id")),
    correlationId: first(said("correlation_id")),
    groupId: first(said("group_id")),
    dedupeKey: first(said("dedupe_key")),
    requestedBy: first(said("requested_by")),
    toAgent: certain(said("to_agent"), null),
    risk: highest([...risk.values, risk.doubt ? "high" : null]),
    asksForConfirmation: recommendsReview || flags.includes(true),
    approvalAuthority: certain(said("approval_authority"), "managers"),
    timeoutMs: timeouts.length ? timeouts.reduce((a, b) => Math.min(a, b)) : null,
    onTimeout: certain(said("on_timeout"), "abort"),
    defaultOption: certain(said("default_option"), null),
    listed: first(said("decision_options")) ?? [],
  };
}
