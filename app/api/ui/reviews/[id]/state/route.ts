import { summaryProgress } from "@/lib/model/summaries/progress";
import { readState } from "@/lib/reviews/queries/read-state";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readState(user, id, summaryProgress));
