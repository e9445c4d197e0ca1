import { Plus } from "lucide-react";
import { type ChangeEvent, useRef, useState } from "react";
import { wordsOf } from "@/components/labels/kind-words";
import { isDecision, type Verb } from "@/components/labels/verbs";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import type { Issue, ReviewBody, ReviewHead } from "@/lib/reviews/types";
import { ArgumentsEditor } from "./arguments-editor";
import { Choices } from "./choices";
import { textMayHoldSecret } from "./may-hold-secret";
import { SavedReplies } from "./saved-replies";
import { allTexts, textsOf, withTexts } from "./unsent";
import type { Forms } from "./use-unsent";

const OUTCOMES = [
  { id: "succeeded", label: "It succeeded" },
  { id: "failed", label: "It failed, or never ran" },
];

interface DecisionFieldsProps {
  verb: Verb;
  review: ReviewHead;
  body: ReviewBody;
  forms: Forms;
  /** While the server has the form's text, nothing may be typed that it would not get. */
  locked: boolean;
  /** In the edited arguments. */
  errors: Issue[];
}

export function DecisionFields({ verb, review, body, forms: { unsent, update }, locked, errors }: DecisionFieldsProps) {
  const texts = { ...textsOf(unsent, verb), answer: unsent.answer };
  const [contextAdded, setContextAdded] = useState(texts.context !== "");
  function write(name: keyof typeof texts, value: string) {
    const next = name === "answer" ? { ...unsent, answer: value } : withTexts(unsent, verb, { [name]: value });
    update({ ...next, secretText: allTexts(next).some(textMayHoldSecret) });
  }
  const text = (name: keyof typeof texts) => ({
    value: texts[name],
    readOnly: locked,
    dir: "auto",
    rows: 2,
    "data-text": true,
    onChange: (event: ChangeEvent<HTMLTextAreaElement>) => write(name, event.target.value),
  });
  const note = useRef<HTMLTextAreaElement>(null);
  const mayAddContext = isDecision(verb) && verb !== "requeue";
  const words = wordsOf(review);
  const others = body.agents.filter((name) => name !== review.agent);

  return (
    <>
      {verb === "edit" && body.tool_call && (
        <ArgumentsEditor
          reviewId={review.id}
          body={body}
          unsent={unsent}
          update={update}
          locked={locked}
          errors={errors}
        />
      )}
      {verb === "answer" && review.options.length > 0 && (
        <Choices
          legend="The agent's alternatives"
          options={[...review.options, { id: "", label: "None of these: I will write an answer" }]}
          value={unsent.option}
          onChange={(option) => locked || update({ option })}
        />
      )}
      {verb === "answer" && (
        <Field label={unsent.option ? "Anything to add (optional)" : (words.answer?.field ?? "Your answer")}>
          <Textarea {...text("answer")} />
        </Field>
      )}
      {verb === "requeue" && (
        <Field label="New context for the agent">
          <Textarea {...text("context")} placeholder="What was fixed, or what to do differently" />
        </Field>
      )}
      {verb === "requeue" && words.requeue?.choosesAgent && others.length > 0 && (
        <Field label="Who goes on" className="sm:max-w-72">
          <Select value={unsent.toAgent} onChange={(event) => locked || update({ toAgent: event.target.value })}>
            <option value="">{review.agent} (the same agent)</option>
            {others.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      {verb === "settle" && (
        <Choices
          legend="How it ended"
          options={OUTCOMES}
          value={unsent.outcome}
          onChange={(outcome) => locked || update({ outcome })}
        />
      )}
      <SavedReplies
        note={texts.note}
        locked={locked}
        onNote={(next) => write("note", next)}
        onDone={() => note.current?.focus()}
      />
      <Field label="Note (optional)">
        <Textarea
          ref={note}
          {...text("note")}
          rows={1}
          className="field-sizing-content max-h-40 min-h-8"
          placeholder={isDecision(verb) ? "For the agent and the audit history" : "For the audit history"}
        />
      </Field>
      {mayAddContext &&
        (contextAdded ? (
          <Field label="New context for the agent (optional)">
            <Textarea
              {...text("context")}
              autoFocus={texts.context === ""}
              placeholder="Something that it does not know yet"
            />
          </Field>
        ) : (
          <Button variant="ghost" size="sm" className="-mt-1 -ml-2 flex" onClick={() => setContextAdded(true)}>
            <Plus aria-hidden />
            Add context for the agent
          </Button>
        ))}
      {(unsent.secret || unsent.secretText) && (
        <p className="text-xs text-muted">This text may hold a secret, so it lasts only until the tab closes.</p>
      )}
    </>
  );
}
