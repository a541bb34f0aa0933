/** Why a date cannot be read. The message continues a sentence that starts with the quoted text. */
export class Unreadable extends Error {
  constructor(cause: string, spelling: string) {
    super(`${cause}. Write ${spelling}.`);
  }
}

export const EXAMPLES = 'one day or time, such as "2027-12-24", "2027-12-24 17:00" or "tomorrow 9am"';

const CAUSES: [words: RegExp, cause: string][] = [
  [
    /^(?:eod|eob|cob|end (?:day|today|tage?s?|dag))\b|\beod$/,
    "reads two ways: a day ends after work or at midnight",
  ],
  [/^(?:eow|end (?:\w+ )?(?:week|woche))$/, "reads two ways: a week ends on Friday or on Sunday"],
  [/\b(?:this (?:week|woche|month|monat|maand|year|jahr|jaar)|weekend|wochenende)$/, "is a range of days"],
  [/^(?:in )?(?:last|next|coming) \d+ [a-z]+$|^(?:early|late|mid|mitte|medio)\b/, "is a range of days"],
  [
    /\b(?:business|working|work) ?days?\b|werktag|arbeitstag|werkdag/,
    "counts working days, which vary by place",
  ],
  [/\b(?:every|each|daily|weekly|monthly|jede[mnrs]?|elke?|iedere?)\b/, "repeats, which takes a recurrence"],
  [/\b(?:few|couple|several|soon|asap|paar|bald|straks|binnenkort)\b|^later\b/, "does not say exactly when"],
];

/** The reason to give for plain words that name no day. */
export function whyUnread(words: string): Unreadable {
  const cause = CAUSES.find(([pattern]) => pattern.test(words))?.[1];
  return new Unreadable(
    cause ?? "is not understood as a date in ISO 8601, English, German or Dutch",
    EXAMPLES,
  );
}
