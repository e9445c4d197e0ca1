import { KINDS, type Kind } from "@/db/types";
import { checkpoint } from "./checkpoint";
import { clarification } from "./clarification";
import { incompleteTask } from "./incomplete-task";
import type { CommonFields, KindModule } from "./module";
import { snapshot } from "./snapshot";
import { toolFailure } from "./tool-failure";
import type { Traits } from "./traits";

export const kinds: Record<Kind, KindModule<CommonFields>> = {
  checkpoint,
  incomplete_task: incompleteTask,
  tool_failure: toolFailure,
  snapshot,
  clarification,
};

export const traitsOf = ({ kind }: { kind: Kind }): Traits => kinds[kind].traits;

export const kindsWhere = (holds: (traits: Traits) => boolean): Kind[] =>
  KINDS.filter((kind) => holds(kinds[kind].traits));
