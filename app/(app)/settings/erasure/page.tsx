import type { Metadata } from "next";
import { ErasureForm } from "@/components/settings/erasure";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Erasure" };

export default async function ErasurePage() {
  await requireUser("install.configure");
  return <ErasureForm />;
}
