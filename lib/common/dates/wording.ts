import { fold } from "../fold.ts";
import { inFigures } from "./numbers.ts";

const GERMAN_DAY = "(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|sonnabend";
const DUTCH_DAY = "(?:maan|dins|woens|donder|vrij|zater|zon)dag";
const DAY = `${GERMAN_DAY}|${DUTCH_DAY}|heute|gestern|gisteren`;
const SPOKEN_MINUTES = "(?:half|quarter|\\d|min[a-z]*) ";
const DAY_PART = "morgen|ochtend|vroeg|fruh|(?:vor|nach|voor|na)?mi[dt]{2}ag|abend|avond|nacht";

/** Whole words and what they become, in the order in which they are replaced. */
const WORDS: [pattern: string, plain: string][] = [
  ["(\\d+)(?:st|nd|rd|th|e|de|ste)", "$1."],
  ["(?<!\\d )(am|den|zum|the) (\\d\\d?)$", "$1 $2."],
  ["(\\d\\d?(?::\\d\\d)?[ap])", "$1m"],
  ["o'? ?clock ([ap]m)", "$1"],
  ["christmas eve|heiligabend|heilig(?:en?)? abend|kerstavond", "24 december"],
  ["christmas day|1\\. (?:weihnachts(?:feier)?tag|kerstdag)", "25 december"],
  ["new year'?s eve|silvester|oudejaars(?:avond|dag)", "31 december"],
  ["new year'?s day|neujahr(?:stag)?|nieuwjaarsdag", "1 january"],

  [`(${DAY}|gister|(?:over)?morgen)(${DAY_PART})`, "$1 $2"],
  [`van(${DAY_PART})`, "heute $1"],
  [`(${DAY}|am) morgen`, "$1 morning"],
  ["tonight (?:at )?midnight|midnight tonight", "midnight"],
  ["tonight|tonite", "today night"],
  ["last night", "yesterday overnight"],
  ["at night", "overnight"],
  ["(this|tomorrow) eve", "$1 evening"],
  ["this (morning|afternoon|evening)", "today $1"],
  ["(?<=(?:morning|noon|evening|night) )by(?= \\d)", "at"],
  ["(?:'?s )?(?:morgens|ochtends?)|vormittags?|voormiddag|frue?h|vroeg", "morning"],
  ["mittags?|midday", "noon"],
  ["(?:'?s )?(?:na)?middags?|nachmittags?", "afternoon"],
  ["(?:'?s )?avonds?|abends?", "evening"],
  ["(?:'?s )?nachts", "nacht"],
  ["(?:12 )?(?:midnight|mitternacht|middernacht)", "midnight"],

  ["(?:the )?day after tomorrow|ue?bermorgen|overmorgen", "overmorrow"],
  ["(?:the )?day before yesterday|vorgestern|eergisteren", "ereyesterday"],
  ["heute|vandaag", "today"],
  ["morgen|tmrw?|tomm?orr?ow", "tomorrow"],
  ["gestern|gister(?:en)?", "yesterday"],
  ["right now|right away|immediately|jetzt|sofort|nu|meteen", "now"],
  ["(?:the )?(week|month|year) after next", "overnext $1"],
  ["ue?bernae?chste[mnrs]?", "overnext"],

  ["(?:a |1 )?(?:quarter|viertel|kwart)(?= (?:past|after|to|till?|before|nach|vor|over|voor) )", "quarter"],
  ["dreiviertel(?= \\d)", "quarter before"],
  [`(?<=${SPOKEN_MINUTES})(?:past|over)(?= half| \\d\\d?(?!\\d| ?(?:dag|we|maand|ja)))`, "after"],
  [`(?<=${SPOKEN_MINUTES})(?:to|till?)(?= \\d)`, "before"],
  ["nach|na", "after"],
  ["nae?chste[mnrs]?|volgende?", "next"],
  [`(${DUTCH_DAY}) (?:aanstaande|a s)`, "coming $1"],
  ["(?:this )?(?:up)?coming|kommende[mnrs]?|komende?|aanstaande|a s", "coming"],
  ["(?:this )?past|previous|(?:letzte|vorige|vergangene)[mnrs]?|vorig|afgelopen|laatste|final", "last"],
  ["diese[mnrs]?|deze|dit", "this"],

  // Dutch for "in". Before an English length it means "more than", which is no date.
  ["over(?! (?:an?|half an|\\S+ (?:(?:hour|minute|day|month|year)s?|weeks))(?!\\S))|within|binnen", "in"],
  ["an? ([a-z]+) and a half", "1.5 $1"],
  ["(\\d+) ([a-z]+) and a half", "$1.5 $2"],
  ["(?:3 quarters of an hour|(?:1 )?dreiviertel ?stunde|3 viertelstunden|3 kwartier)", "45 minutes"],
  ["(?:a )?quarter (?:of an )?hour|(?:1 )?(?:viertel ?stunde|kwartier(?:tje)?)", "15 minutes"],
  [
    "(?:half an?|a half|(?:1 )?hal(?:ve|be[mnrs]?)|1 half|half(?= hour| uur| jaar)) (?=[a-z])([a-z]+)",
    "0.5 $1",
  ],
  ["anderthalb|anderhal(?:f|ve)", "1.5"],
  ["(\\d+) (?:and|en|und) 0\\.5", "$1.5"],
  ["(?:a |1 )?fortnight", "2 weeks"],
  ["^(?:a|1) week on", "1 week from"],
  ["(tomorrow|[a-z]+day) week", "1 week from $1"],
  ["([a-z]+day) (next|last)(?= at |$| \\d)", "$2 $1"],
  ["(?:the )?day (after|before)", "1 day $1"],
  ["spae?ter", "later"],
  ["(?:ab|vanaf) (now|today)", "from $1"],
  ["eom|month[ -]end|monatsende|monatsletzte[nr]?", "end month"],
  ["eoy|year[ -]end|jahresende", "end year"],
  ["monatsanfang|monatserste[nr]?", "start month"],
  ["(?:(?:at|aan) (?:the |het )?|zum )?(?:ende?|einde?)", "end"],
  ["(?:(?:at|aan) (?:the |het )?|zum )?(?:start|beginning|anfang|begin)", "start"],
  ["geleden", "ago"],
  ["(?:a |1 )?(?:hundred|(?:ein)?hundert|honderd)", "100"],
  ["local time|ortszeit|lokale tijd", ""],
  ["^(in \\d+ (?:weeks?|wochen?|weken)) (?:on|am|op) ([a-z]+)", "$2 $1"],
  ["in (?:about|around|etwa|ca|ungefahr|ongeveer)", "in"],
  ["(?:at |um |om )?(?:around|about|gegen|rond|omstreeks)|um|om|@", "at"],
  ["(?<=[\\dmr] )(?:sharp|precies)$", ""],
  ["^(?:due )?(?:by|until|no later than|(?:bis )?spae?testens|bis(?: zum)?|zum|uiterlijk|tot)|^due", ""],
  ["(?:in )?(?:the|der|de)(?= (?:morning|afternoon|evening|nacht))", ""],
  ["on|the|of|de[mnrs]?|op|van|het|(?<!\\d )am(?= (?!at ))", ""],
];
const REPLACEMENTS = WORDS.map(([pattern, plain]) =>
  [new RegExp(`(?<!\\S)(?:${pattern})(?!\\S)`, "g"), plain] as const
);

// In German, "am" after a number means "on": "um 5 am Freitag".
const GERMAN = new RegExp(`\\b(?:um|uhr|${GERMAN_DAY}|abend|nachmittag)\\b`);

// In Dutch "half negen" is 8:30, as in German. In English "half nine" is 9:30.
const DUTCH = new RegExp(
  `\\b(?:om|uur|voor|over|rond|van\\w+|(?:over)?morgen\\w*|(?:${DUTCH_DAY})\\w*|avonds|ochtends|middags|` +
    "half (?:een|twee|drie|vier|vijf|zes|zeven|acht|negen|tien|elf|twaalf))\\b",
);

/** Without letter case, accents, typographic hyphens, stray spaces or a closing stop. */
export function tidy(text: string): string {
  // "24.12." keeps its dot, which tells it from a time.
  // Folded, "1½" would be eleven apps.
  const decimal = text.replace(/(\d*) ?½/g, (_, whole) => ` ${whole || 0}.5`);
  return squeeze(fold(decimal)).replace(/[\u2010\u2212]/g, "-").replace(
    /(?<!(?:^| )\d\d?\. ?\d\d?) ?\.$| ?![!.]*$/,
    "",
  );
}

/** Tidy text in the one small English vocabulary that the readers know. Other words stay as they are. */
export function standardWords(text: string): string {
  const spaced = text
    .replace(/(?<=[\d ])([ap])\.m\b\.?/g, "$1m")
    .replace(/(?<=[a-z])\.|(?<!\d),|,(?!\d\d? ?(?:h|st|u))/g, " ")
    .replace(/\b(\d\d?\.) (\d\d?\.)(?!\d\d\b)/g, "$1$2")
    .replace(/\b(\d\d?\.\d\d?\.) (\d{4})\b/g, "$1$2")
    .replace(/\b(\d\d?)[-./]?([a-z]{3,9})[-/]?(\d{4})\b/g, "$1 $2 $3")
    .replace(/(?<!\S)(\d\d?)([-/])([a-z]{3,9})\2(\d\d)(?!\S)/, "$1 $3 '$4")
    .replace(/(\d\.)(?=[a-z]{3})|(@)/g, "$1$2 ")
    .replace(/(?<=\d)t(?=\d\d(?::|\d\d|$))/, " ")
    .replace(/(?<=[a-z\d.] )'(\d\d)\b/, (_, year) => `${year < "70" ? 20 : 19}${year}`);
  const english = GERMAN.test(spaced) ? spaced.replace(/(?<=\d) am /, " on ") : spaced;
  const figures = inFigures(squeeze(english));
  return REPLACEMENTS.reduce(
    (words, [pattern, plain]) => squeeze(words.replace(pattern, plain)),
    DUTCH.test(text) ? figures.replace(/\bhalf(?= \d)/, "halb") : figures,
  );
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
