import type { ReactNode } from "react";
import { SPEAKERS } from "@/components/kinds/conversation";
import { Said } from "@/components/kinds/parts";
import { Section } from "@/components/ui/section";
import { MarkedText } from "@/components/values/marked-text";
import { plural } from "@/lib/base/text";
import type { Passage } from "@/lib/evidence/types";
import { SourceLink } from "./sources";

/** Models write amounts between double asterisks. Nothing else in the text is taken for markup. */
function Words({ text }: { text: string }) {
  return text.split(/(?<!\w)\*\*(?=\S)([^*]{1,80})(?<=\S)\*\*(?!\w)/).map((piece, index) => (
    <span key={index} className={index % 2 ? "font-medium text-ink" : undefined}>
      <MarkedText text={piece} exact={false} />
    </span>
  ));
}

function Quoted({ passage: { speaker, place, text, end } }: { passage: Passage }) {
  return (
    <p dir="auto" className={speaker === "user" ? "wrap-anywhere" : "text-xs/4.5 wrap-anywhere text-muted"}>
      <Words text={text} />
      {end !== null && (
        <>
          {" "}
          <SourceLink source={place} className="link font-medium text-warning">
            … read the middle …
          </SourceLink>{" "}
          <Words text={end} />
        </>
      )}
    </p>
  );
}

/** What the user asked for, and what they agreed to. `children` are more rows, from the payload's own fields. */
export function Request({ passages, children }: { passages: Passage[]; children: ReactNode }) {
  const skipped = passages.reduce((sum, passage) => sum + passage.skipped, 0);
  return (
    <Section
      title="The request"
      aside={
        <p>
          As the agent sent it
          {skipped > 0 && (
            <>
              , with{" "}
              <SourceLink source={{ in: "messages" }} className="link">
                {plural(skipped, "turn")} left out
              </SourceLink>
            </>
          )}
        </p>
      }
      className="space-y-1.5 not-has-[dt]:hidden"
    >
      <dl className="space-y-1.5">
        {passages.map((passage) => (
          <Said
            key={passage.place.index}
            by={SPEAKERS[passage.speaker]}
            strong={passage.speaker === "user"}
            afterGap={passage.skipped > 0}
          >
            <Quoted passage={passage} />
          </Said>
        ))}
        {children}
      </dl>
    </Section>
  );
}
