import type { Metadata } from "next";
import { ModelOverview } from "@/components/model/model-overview";
import { NoModel } from "@/components/model/no-model";
import { readModelState } from "@/lib/model/read-state";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Model" };

export default async function ModelPage() {
  const state = await readModelState(await requireUser("install.configure"));
  return state ? <ModelOverview state={state} /> : <NoModel />;
}
