"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

/** Whoever signs in next in this tab must not glimpse what was read for the last user. */
export function ForgetReads() {
  const client = useQueryClient();
  useEffect(() => client.clear(), [client]);
  return null;
}
