import type { z } from "zod";
import type { DecisionType, Option } from "@/db/types";
import type { JsonObject } from "@/lib/base/json/value";
import type { common } from "@/lib/payloads/fields/common";
import { Findings } from "@/lib/payloads/fields/findings";
import { type Offer, offerOf } from "@/lib/payloads/fields/options";
import type { RecordField, Values } from "@/lib/payloads/fields/structures";
import type { ResumeFacts } from "./reading";
import type { Traits } from "./traits";

export type CommonFields = Values<typeof common>;

export interface Description {
  title: string;
  summary: string;
}

/** All that makes one kind of review differ from the others. */
interface Definition<Fields> {
  format: RecordField<Fields>;
  traits: Traits;
  decisions: readonly DecisionType[];
  /** Moves the fields of the kind's flat spelling to their places, before it is read. */
  respell?(payload: JsonObject): void;
  /** Writes what raw context lacks. The raw fields are in the payload already, read as far as they go. */
  complete?(payload: JsonObject, fields: Fields): void;
  /** Rules that span fields. */
  check?(fields: Fields, findings: Findings, payload: JsonObject): void;
  candidates?(fields: Fields): Option[];
  describe(fields: Fields, offer: Offer, payload: JsonObject): Description;
  resumeFacts(fields: Fields): Partial<ResumeFacts>;
}

export interface KindModule<Fields> {
  schema: z.ZodObject;
  traits: Traits;
  /** Normalises and checks a posted payload. */
  read(posted: JsonObject, findings: Findings, fromRaw: boolean): [JsonObject, Fields];
  /** The fields of a stored payload. */
  project(payload: JsonObject, findings?: Findings): Fields;
  offer(payload: Fields, listed: Option[]): Offer;
  /** `fields` are the payload's own, if they have been read already. */
  describe(payload: JsonObject, fields?: Fields): Description;
  resumeFacts(payload: JsonObject): ResumeFacts;
}

/** Most of a payload, and of no use to a resume's facts. */
const TRANSCRIPTS = ["messages", "tool_call_history"];

export function defineKind<Fields extends CommonFields>(kind: Definition<Fields>): KindModule<Fields> {
  const project = (payload: JsonObject, findings = new Findings()) => kind.format.readObject(payload, "", findings)[1];
  const offer = (fields: Fields, listed: Option[]) => offerOf(kind.decisions, listed, kind.candidates?.(fields));
  return {
    schema: kind.format.schema,
    traits: kind.traits,
    project,
    offer,
    read(posted, findings, fromRaw) {
      let draft = kind.respell || fromRaw ? new Map(posted) : posted;
      kind.respell?.(draft);
      if (fromRaw) {
        const [partial, fields] = kind.format.readObject(draft, "", new Findings());
        kind.complete?.(partial, fields);
        draft = partial;
      }
      const [payload, fields] = kind.format.readObject(draft, "", findings);
      kind.check?.(fields, findings, payload);
      return [payload, fields];
    },
    describe: (payload, fields = project(payload)) =>
      kind.describe(fields, offer(fields, fields.decision_options), payload),
    resumeFacts(payload) {
      const rest = new Map(payload);
      for (const key of TRANSCRIPTS) rest.delete(key);
      const fields = project(rest);
      return {
        task: fields.task_description,
        completedSteps: [],
        resumePoint: null,
        instructions: null,
        constraints: [],
        takenAt: fields.timestamp,
        flaggedStale: false,
        ...kind.resumeFacts(fields),
      };
    },
  };
}
