import { api } from "@/server/api/app";

// Only development comes this way, for hot reload. In production the launcher serves the API ahead of Next.
const handle = (request: Request) => api.fetch(request);

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
