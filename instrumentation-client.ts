// Runs before any page's script. Left to itself zod tries `new Function`, which the content security policy reports.
// This is the object behind `z.config`, set directly so that pages which do not use zod do not load it.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
