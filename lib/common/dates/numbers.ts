// Each language's numbers from 1 to 19, its tens from 20 to 90, and how it joins a ten and a one.
const LANGUAGES = [{
  small: "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
    "seventeen eighteen nineteen",
  tens: "twenty thirty forty fifty sixty seventy eighty ninety",
  join: (ten: string, one: string): string => ten + one,
}, {
  small:
    "ein zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn vierzehn funfzehn sechzehn " +
    "siebzehn achtzehn neunzehn",
  tens: "zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig",
  join: (ten: string, one: string): string => `${one}und${ten}`,
}, {
  small: "een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien " +
    "zeventien achttien negentien",
  tens: "twintig dertig veertig vijftig zestig zeventig tachtig negentig",
  join: (ten: string, one: string): string => `${one}en${ten}`,
}];

const NUMBERS = new Map(LANGUAGES.flatMap(({ small, tens, join }) => {
  const ones = small.split(" ");
  return [
    ...ones.map((name, at) => [name, at + 1] as const),
    ...tens.split(" ").flatMap((ten, tenAt) =>
      [ten, ...ones.slice(0, 9).map((one) => join(ten, one))]
        .map((name, at) => [name, 20 + tenAt * 10 + at] as const)
    ),
  ];
}));

/** The ending of an ordinal, and what it is in the plain number. */
const ORDINALS: [ending: RegExp, plain: string][] = [
  [/(?:first|^ee?rste[mnrs]?)$/, "one"],
  [/second$/, "two"],
  [/(?:third|^dritte[mnrs]?|^derde)$/, "three"],
  [/fifth$/, "five"],
  [/^siebte[mnrs]?$/, "seven"],
  [/(?:eighth|^achte[mnrs]?)$/, "eight"],
  [/ninth$/, "nine"],
  [/twelfth$/, "twelve"],
  [/tieth$/, "ty"],
  // "Einde" is Dutch for "end".
  [/(?<!^ein)(?:th|te[mnrs]?|de)$/, ""],
  [/ste[mnrs]?$/, ""],
];

/** Tidy text with its number words in figures: "twenty-one" is 21, "third" is "3.", "zweieinhalb" is 2.5. */
export function inFigures(text: string): string {
  return text
    .replace(/(?<=[a-z]ty)[ -]([a-z]+)/g, (whole, one) => /^\d\.?$/.test(figures(one)) ? one : whole)
    .replace(/(?<!\S)(?!second\b)[a-z]+(?!\S)/g, figures)
    // After a number, "second" is the unit of time.
    .replace(/(?<!\S|(?:\d|\ba) )second(?!\S)/g, "2.");
}

function figures(word: string): string {
  const name = word.replace("fuenf", "funf").replace("zwoelf", "zwolf").replace(/^ein(?:s|e[mnr]?)$/, "ein");
  if (NUMBERS.has(name)) return String(NUMBERS.get(name));
  const andAHalf = NUMBERS.get(/^(.+?)(?:(?:und)?einhalb|en(?:een)?half)$/.exec(name)?.[1] ?? "");
  if (andAHalf) return `${andAHalf}.5`;
  for (const [ending, plain] of ORDINALS) {
    const ordinal = NUMBERS.get(name.replace(ending, plain));
    if (ordinal) return `${ordinal}.`;
  }
  return word;
}
