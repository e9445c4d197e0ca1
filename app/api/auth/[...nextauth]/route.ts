import type { NextRequest } from "next/server";
import { handlers } from "@/web/auth";
import { explainFailedReturn } from "@/web/sso";

export const GET = async (request: NextRequest) => explainFailedReturn(request, await handlers.GET(request));
export const { POST } = handlers;
