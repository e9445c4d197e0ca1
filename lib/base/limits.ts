export const MAX_BODY_BYTES = 8 * 1024 * 1024;
/** In one body. Every object, list, string, number, flag and null is one. Work on more would hold up other requests. */
export const MAX_VALUES = 250_000;
export const MAX_WAIT_SECONDS = 55;
export const MAX_PAGE_SIZE = 200;
/** For ids and names, which are indexed. */
export const MAX_ID_LENGTH = 256;
/** For what a person types: a note, new context or an answer. */
export const MAX_TEXT_LENGTH = 100_000;
