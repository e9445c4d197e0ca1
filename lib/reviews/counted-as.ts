import type { Decision, DecisionType } from "./types";

/** What a decision counts as in figures, filters and labels. An approval of someone's edit is an edit. */
export const countedAs = ({ type, edited_by }: Decision): DecisionType => (edited_by ? "edit" : type);
