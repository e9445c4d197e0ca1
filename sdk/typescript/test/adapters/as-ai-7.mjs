// A module hook that makes "ai" mean version 7, for the adapter as well as for its caller.
export const resolve = (specifier, context, next) => next(specifier.replace(/^ai(?=$|\/)/, "ai-7"), context);
