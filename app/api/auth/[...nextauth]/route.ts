import type { NextRequest } from "next/server";
import { handlers } from "@/app/auth";
import { explainFailedReturn } from "@/app/sso";

export const GET = async (request: NextRequest) => explainFailedReturn(request, await handlers.GET(request));
export const { POST } = handlers;
