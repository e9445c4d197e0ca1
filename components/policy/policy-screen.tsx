"use client";

import dynamic from "next/dynamic";
import { Skeleton } from "@/components/ui/skeleton";

/** The working copy lives in the browser, so the server cannot render it. No other page loads the YAML library. */
export const PolicyScreen = dynamic(() => import("./policy-editor").then((module) => module.PolicyEditor), {
  ssr: false,
  loading: () => <Skeleton className="h-64" />,
});
