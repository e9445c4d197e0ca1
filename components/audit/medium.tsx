import type { ComponentType } from "react";
import { Time } from "@/components/ui/time";
import { Changes } from "@/components/values/changes";
import { TextFact } from "@/components/values/text-fact";
import type { Change } from "@/lib/reviews/types";

/** The parts of a row that a screen and paper show differently. */
export interface Medium {
  TextFact: ComponentType<{ label: string; text: string | null | undefined }>;
  Changes: ComponentType<{ changes: Change[] }>;
  Time: ComponentType<{ at: string }>;
}

/** Long values fold, and times are in the reader's zone. */
export const SCREEN: Medium = { TextFact, Changes, Time: ({ at }) => <Time at={at} format="absolute" /> };
