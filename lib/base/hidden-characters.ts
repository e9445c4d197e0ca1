// Characters that cannot be seen, or that reorder their neighbours. In a match, the first group is set only for those.

const PICTURE = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?`;
/** Sequences whose invisible members do visible work: joined emoji, keycaps, three flags, and Persian half-spaces. */
const READABLE = [
  String.raw`${PICTURE}(?:\u200D${PICTURE}){0,4}`,
  String.raw`[#*0-9]\uFE0F\u20E3`,
  String.raw`\p{Script=Arabic}\u200C(?=\p{Script=Arabic})`,
  String.raw`\r\n|[\n\t ]`,
];
const FLAG = String.raw`\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`;
const HIDDEN = String.raw`\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\u2800`;

const scanner = (hidden: string) => new RegExp([FLAG, ...READABLE, `([${hidden}])`].join("|"), "gu");
export const IN_PROSE = scanner(HIDDEN);
/** A no-break space is harmless in a sentence, but makes a command or an id a different one. */
export const IN_VALUES = scanner(String.raw`${HIDDEN}\p{Zs}`);

export const codeOf = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

export const toEscapes = (text: string): string =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** For places that cannot show badges. In JSON text, the value stays the same. */
export const escapeHidden = (text: string): string =>
  text.replace(IN_VALUES, (match, hidden?: string) => (hidden === undefined ? match : toEscapes(hidden)));
