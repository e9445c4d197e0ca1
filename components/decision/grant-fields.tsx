import { useMemo } from "react";
import { argumentNames } from "@/components/labels/grant-words";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { describeDuration } from "@/lib/base/duration";
import { toPointer } from "@/lib/base/json/pointer";
import { plural } from "@/lib/base/text";
import type { GrantOffer } from "@/lib/grants/types";
import type { ReviewHead, ToolCall } from "@/lib/reviews/types";
import { CoveredCalls } from "./covered-calls";

const MINUTE = 60_000;
const SPANS = [5, 15, 30, 60, 240, 480, 1440].map((minutes) => minutes * MINUTE);
const MAX_NAMES = 50;

export interface GrantChoice {
  ms: number;
  /** As typed. */
  calls: string;
  vary: string[];
  include: string[];
}

interface GrantFieldsProps {
  review: ReviewHead;
  call: ToolCall;
  offer: GrantOffer;
  choice: GrantChoice | null;
  onChange: (choice: GrantChoice | null) => void;
}

function inWords({ review, call, offer }: GrantFieldsProps, { ms, calls, vary }: GrantChoice): string {
  if (!Number.isInteger(Number(calls)) || Number(calls) < 1 || Number(calls) > offer.calls)
    return `Give a number of calls from 1 to ${offer.calls}.`;
  const count = plural(Number(calls), "more call");
  const lead = `For ${describeDuration(ms)}, ${review.agent} may make up to ${count} of ${call.name} in this run, and nobody is asked.`;
  if (vary.length === 0) return `${lead} The arguments must be exactly these.`;
  return `${lead} ${argumentNames(vary)} may be anything that the rule “${offer.rule}” catches. Every other argument must be exactly as here.`;
}

/** Offers to approve the like of this call in advance. Nothing is ticked at first, so a hurried approval grants nothing. */
export function GrantFields(props: GrantFieldsProps) {
  const { review, call, offer, choice, onChange } = props;
  const names = useMemo(() => Object.keys(JSON.parse(call.arguments)).slice(0, MAX_NAMES), [call.arguments]);
  const first = {
    ms: Math.min(offer.ms, 60 * MINUTE),
    calls: String(Math.min(offer.calls, 50)),
    vary: [],
    include: [],
  };
  return (
    <div className="space-y-2">
      <Checkbox
        label="Also allow calls like this for the rest of this run"
        checked={choice !== null}
        onChange={({ target }) => onChange(target.checked ? first : null)}
      />
      {choice && (
        <div className="space-y-3 rounded-lg border bg-canvas p-3">
          <p aria-live="polite">
            <AgentText text={inWords(props, choice)} />
          </p>
          <div className="grid grid-cols-2 gap-3 sm:grid-cols-[10rem_7rem_1fr]">
            <Field label="For">
              <Select value={choice.ms} onChange={({ target }) => onChange({ ...choice, ms: Number(target.value) })}>
                {[...SPANS.filter((ms) => ms < offer.ms), offer.ms].map((ms) => (
                  <option key={ms} value={ms}>
                    {describeDuration(ms)}
                  </option>
                ))}
              </Select>
            </Field>
            <Field label="Calls">
              <Input
                required
                type="number"
                min={1}
                max={offer.calls}
                value={choice.calls}
                onChange={({ target }) => onChange({ ...choice, calls: target.value })}
              />
            </Field>
            {names.length > 0 && (
              <fieldset className="min-w-0 max-sm:col-span-2">
                <legend className="mb-2 font-medium">Arguments that may differ</legend>
                <div className="flex flex-wrap gap-x-4">
                  {names.map((name) => {
                    const pointer = toPointer([name]);
                    const others = choice.vary.filter((other) => other !== pointer);
                    return (
                      <Checkbox
                        key={name}
                        label={<AgentLine mono text={name} />}
                        checked={choice.vary.includes(pointer)}
                        onChange={({ target }) =>
                          onChange({ ...choice, vary: target.checked ? [...others, pointer] : others, include: [] })
                        }
                      />
                    );
                  })}
                </div>
              </fieldset>
            )}
          </div>
          <CoveredCalls
            id={review.id}
            vary={choice.vary}
            chosen={choice.include}
            onChange={(include) => onChange({ ...choice, include })}
          />
        </div>
      )}
    </div>
  );
}
