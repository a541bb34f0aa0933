import { fold } from "../fold.ts";

// Above twelve, those that people write out in a length of time.
const NUMBERS = {
  1: "one|eins",
  2: "two|zwei|twee",
  3: "three|drei|drie",
  4: "four|vier",
  5: "five|funf|fuenf|vijf",
  6: "six|sechs|zes",
  7: "seven|sieben|zeven",
  8: "eight|acht",
  9: "nine|neun|negen",
  10: "ten|zehn|tien",
  11: "eleven|elf",
  12: "twelve|zwolf|zwoelf|twaalf",
  14: "fourteen|vierzehn|veertien",
  15: "fifteen|funfzehn|fuenfzehn|vijftien",
  20: "twenty|zwanzig|twintig",
  30: "thirty|dreissig|dertig",
  45: "forty[ -]five|funfundvierzig|fuenfundvierzig|vijfenveertig",
};
const GERMAN_DAY = "(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|sonnabend";
const DUTCH_DAY = "(?:maan|dins|woens|donder|vrij|zater|zon)dag";
const DAY = `${GERMAN_DAY}|${DUTCH_DAY}|heute|gestern|gisteren`;
const DAY_PART = "morgen|ochtend|vroeg|fruh|(?:vor|nach|voor|na)?mi[dt]{2}ag|abend|avond|nacht";

/** Whole words and what they become, in the order in which they are replaced. */
const WORDS: [pattern: string, plain: string][] = [
  // The highest first, so that "forty five" is found before "five".
  ...Object.entries(NUMBERS).reverse().map(([number, names]): [string, string] => [names, number]),
  ["(\\d+)(?:st|nd|rd|th|e|de|ste)", "$1."],

  [`(${DAY}|gister|(?:over)?morgen)(${DAY_PART})`, "$1 $2"],
  [`van(${DAY_PART})`, "heute $1"],
  [`(${DAY}|am) morgen`, "$1 morning"],
  ["tonight (?:at )?midnight|midnight tonight", "midnight"],
  ["tonight|tonite", "today night"],
  ["last night", "yesterday night"],
  ["this (morning|afternoon|evening)", "today $1"],
  ["(?:'?s )?(?:morgens|ochtends?)|vormittags?|voormiddag|frue?h|vroeg", "morning"],
  ["mittags?|midday", "noon"],
  ["(?:'?s )?(?:na)?middags?|nachmittags?", "afternoon"],
  ["(?:'?s )?avonds?|abends?", "evening"],
  ["(?:'?s )?nachts", "nacht"],
  ["(?:12 )?(?:midnight|mitternacht|middernacht)", "midnight"],

  ["(?:the )?day after tomorrow|ue?bermorgen|overmorgen", "overmorrow"],
  ["(?:the )?day before yesterday|vorgestern|eergisteren", "ereyesterday"],
  ["heute|vandaag", "today"],
  ["morgen|tmrw?", "tomorrow"],
  ["gestern|gister(?:en)?", "yesterday"],
  ["right now|jetzt|sofort|nu", "now"],
  ["nae?chste[mnrs]?|volgende?", "next"],
  [`(${DUTCH_DAY}) (?:aanstaande|a s)`, "coming $1"],
  ["(?:this )?(?:up)?coming|kommende[mnrs]?|komende?|aanstaande|a s", "coming"],
  ["(?:this )?past|previous|(?:letzte|vorige|vergangene)[mnrs]?|vorig|afgelopen", "last"],
  ["diese[mnrs]?|deze|dit", "this"],

  // Dutch for "in". Before an English length it means "more than", which is no date.
  ["over(?! (?:an?|half an|\\S+ (?:(?:hour|minute|day|month|year)s?|weeks))(?!\\S))|within|binnen", "in"],
  ["half an hour|(?:a|einer?|een) hal(?:f|ben?) (?:hour|stunde|uur)", "30 minutes"],
  ["an hour and a half|(?:anderthalb|eineinhalb) stunden|anderhalf uur", "90 minutes"],
  ["(?:einer )?viertelstunde|(?:een )?kwartier", "15 minutes"],
  ["geleden", "ago"],
  ["um|om|@", "at"],
  ["^(?:by|bis(?: zum)?|uiterlijk)|(?:in )?(?:the|der|de)(?= (?:morning|afternoon|evening|nacht))", ""],
  ["on|the|of|de[mnr]?|op|(?<!\\d )am(?= (?!at ))", ""],
];
const REPLACEMENTS = WORDS.map(([pattern, plain]) =>
  [new RegExp(`(?<!\\S)(?:${pattern})(?!\\S)`, "g"), plain] as const
);

// In German, "am" after a number means "on": "um 5 am Freitag".
const GERMAN = new RegExp(`\\b(?:um|uhr|${GERMAN_DAY}|abend|nachmittag)\\b`);

/** Without letter case, accents, typographic hyphens, stray spaces or a closing full stop. */
export function tidy(text: string): string {
  // "24.12." keeps its dot, which tells it from a time.
  return squeeze(fold(text)).replace(/[\u2010\u2212]/g, "-").replace(/(?<!(?:^| )\d\d?\. ?\d\d?) ?\.$/, "");
}

/** Tidy text in the one small English vocabulary that the readers know. Other words stay as they are. */
export function plainWords(text: string): string {
  const spaced = text
    .replace(/(?<=[\d ])([ap])\.m\b\.?/g, "$1m")
    .replace(/(?<=[a-z])\.|(?<!\d),|,(?!\d\d? ?(?:h|st|u))/g, " ")
    .replace(/\b(\d\d?\.) (\d\d?\.)(?!\d\d\b)/g, "$1$2")
    .replace(/\b(\d\d?\.\d\d?\.) (\d{4})\b/g, "$1$2")
    .replace(/\b(\d\d?)[-./]?([a-z]{3,9})[-/]?(\d{4})\b/g, "$1 $2 $3")
    .replace(/(\d\.)(?=[a-z]{3})|(@)/g, "$1$2 ")
    .replace(/(?<=\d)t(?=\d)/, " ");
  const english = GERMAN.test(spaced) ? spaced.replace(/(?<=\d) am /, " on ") : spaced;
  return REPLACEMENTS.reduce(
    (words, [pattern, plain]) => squeeze(words.replace(pattern, plain)),
    squeeze(english),
  );
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
