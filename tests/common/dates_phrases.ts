// Every phrase here is read on Wednesday 23 December 2026 at 14:20, local time.
export const WALL_CLOCK = "2026-12-23T14:20";

/** A day or a local time, and the due dates that mean it, separated by "|". */
export const MEANINGS = {
  "2026-01-15": "last Jan 15",
  "2026-12-09": "2 weeks ago|vor 2 Wochen|twee weken geleden",
  "2026-12-16":
    "last week|letzte Woche|vorige week|last Wednesday|heute vor einer Woche|Mittwoch vor einer Woche|" +
    "a week ago|-1w",
  "2026-12-20": "3 days ago|-3 days|vor drei Tagen|drie dagen geleden|now-3d",
  "2026-12-21":
    "Monday last|day before yesterday|vorgestern|eergisteren|last Monday|letzten Montag|afgelopen maandag",
  "2026-12-22": "yesterday|gestern|gisteren|2 days before Dec 24|zwei Tage vor Heiligabend|" +
    "the day before 23 December",
  "2026-12-22T20:00": "last night|gisteravond om 8 uur",
  "2026-12-23": "today|heute|vandaag|Wednesday|this Wednesday|Dec 23|23.12.",
  "2026-12-23T09:00": "this morning|heute Morgen|heute früh|vanmorgen|vanochtend|today 9am|Dec 23 9am",
  "2026-12-23T12:50": "an hour and a half ago|vor anderthalb Stunden|90 minutes ago",
  "2026-12-23T13:20": "an hour ago|vor einer Stunde|1 uur geleden",
  "2026-12-23T14:20": "now|jetzt|nu",
  "2026-12-23T14:20:01": "in a second|in 1 second|in one second",
  "2026-12-23T14:20:30": "30 seconds|in 30s|in 30 Sek.|half a minute",
  "2026-12-23T14:35":
    "15 min|15m|in 15m|in a quarter of an hour|a quarter hour|in einer Viertelstunde|over een kwartier|" +
    "over een kwartiertje|kwartier|PT15M",
  "2026-12-23T14:45":
    "in twenty five minutes|twenty-five minutes|in fünfundzwanzig Minuten|over vijfentwintig minuten",
  "2026-12-23T14:50":
    "in half an hour|in thirty minutes|in dreißig Minuten|in 30 mins|in einer halben Stunde|" +
    "over een half uur|half an hour|a half hour|in a half hour|eine halbe Stunde|halbe Stunde|" +
    "een half uur|over een half uurtje|½ hour|0.5h|in about 30 minutes",
  "2026-12-23T15:00": "this afternoon|heute Nachmittag um 3|vanmiddag om 3 uur|3pm|15:00|at 15",
  "2026-12-23T15:05":
    "in forty-five minutes|in forty five minutes|over vijfenveertig minuten|three quarters of an hour|" +
    "in einer Dreiviertelstunde|over drie kwartier",
  "2026-12-23T15:20":
    "1 hour|an hour|one hour|1h|1 hr|+1h|+ 1 hour|now + 1 hour|after 1 hour|in an hour's time|" +
    "eine Stunde|1 Std.|nach einer Stunde|eine Stunde später|over een uurtje|over 1u|over één uur|PT1H|" +
    "in sixty minutes",
  "2026-12-23T15:20:01": "in 1 hour and 1 second|in one second 1 hour",
  "2026-12-23T15:50":
    "in 1.5 hours|in 1,5 Stunden|in 1h30min|in 1 hour and 30 minutes|over anderhalf uur|1h30|1h 30m|" +
    "in 1h30|90 min|90 minutes|1.5 hours|1½ hours|an hour and a half|one and a half hours|1 hour 30|" +
    "1 hour, 30 minutes|in anderthalb Stunden|eineinhalb Stunden|1 Stunde 30 Minuten|anderhalf uur|" +
    "1 uur en 30 minuten|over 1u30",
  "2026-12-23T16:20": "in 2 hours|in 2h|two hours from now|in zwei Stunden|over 2 uur",
  "2026-12-23T16:45": "quarter to 5pm|a quarter to five in the afternoon|Viertel vor fünf nachmittags|" +
    "dreiviertel fünf nachmittags|vanmiddag om kwart voor vijf",
  "2026-12-23T16:50": "two and a half hours|2 hours and a half|in zweieinhalb Stunden|over tweeënhalf uur|" +
    "over twee en een half uur|ten to five pm|10 minutes before 5pm",
  "2026-12-23T17:00":
    "5p|around 5pm|5pm sharp|five o'clock pm|1700 hours|at 1700|17:00h|17.00 h|today 17|heute 17h|" +
    "gegen 17 Uhr|rond 17 uur|siebzehn Uhr|by 5pm",
  "2026-12-23T16:30":
    "4:30 tonight|tonight at 4:30|4:30pm tonight|16:30 tonight|430 tonight|four thirty tonight|half past four tonight|" +
    "tonight - 4:30|4:30 tonight!|tonight by 4:30|4.30 tonight|4:30 this evening|Wednesday night at 4:30|vanavond om half vijf",
  "2026-12-23T18:00": "this evening|heute Abend|vanavond",
  "2026-12-23T20:00": "tonight|tonight at 8|8 tonight|8 Uhr abends|8 uur 's avonds|Wednesday 8pm",
  "2026-12-23T20:25":
    "heute Abend fünf vor halb neun|vanavond om vijf voor half negen|twenty-five past eight tonight",
  "2026-12-23T20:30":
    "half past eight tonight|half past 8pm|830pm|at eight thirty pm|8:30p|heute Abend um halb neun|" +
    "halb 9 abends|vanavond half negen|half negen 's avonds",
  "2026-12-23T23:30": "heute Abend halb zwölf",
  "2026-12-24":
    "tomorrow|morgen|24.12.|24.12|24-12|12/24|24.Dezember|Do., 24.12.2026|Donnerstag, den 24. Dezember|" +
    "1 day|a day|1d|+1d|P1D|ein Tag|een dag|tommorow|due tomorrow|Christmas Eve|Heiligabend|the 24th|" +
    "Thursday the 24th",
  "2026-12-24T00:00": "midnight|tonight at midnight|um Mitternacht|12am|today 24:00|2026-12-23T24:00",
  "2026-12-24T02:20": "half a day|in 12h|12 hours|in einem halben Tag|over een halve dag",
  "2026-12-24T05:30": "tomorrow 05:30|tomorrow at 5:30 a.m.|morgen früh um 5:30",
  "2026-12-24T08:15":
    "quarter past eight tomorrow morning|morgen früh Viertel nach acht|morgenochtend om kwart over acht",
  "2026-12-24T09:00":
    "morgen 9:00|morgen um 9 Uhr|tomorrow morning|morgen früh|morgenochtend|9am|9 in the morning",
  "2026-12-24T09:30":
    "9.30 uur|morgen 9.30|morgen 9 Uhr 30|morgen 9u30|24.12. 9.30|24.12.,9.30 Uhr|morgen,9:30|09h30|" +
    "tomorrow 9h30|tomorrow at 0930|morgenochtend half tien",
  "2026-12-24T12:00":
    "noon|12 noon|12pm|at noon tomorrow|morgen Mittag|morgen om 12 uur|tomorrow noon|tomorrow midday|" +
    "tomorrow 12 noon",
  "2026-12-24T12:30": "morgen Mittag halb eins|morgenmiddag om half één",
  "2026-12-24T14:20": "24h|24 hours|in 24 Stunden",
  "2026-12-24T15:00": "tomorrow afternoon|morgenmiddag|tomorrow @ 3pm|3 P.M. tomorrow",
  "2026-12-24T16:20":
    "in 1 day 2 hours|1 day and 2 hours|1d2h|1 day, 2 hours from now|in einem Tag und zwei Stunden|" +
    "over 1 dag en 2 uur|P1DT2H",
  "2026-12-25": "übermorgen|Uebermorgen|overmorgen|the day after tomorrow|Friday|this Fri|by Friday|" +
    "kommenden Freitag|aanstaande vrijdag|a.s. vrijdag|vrijdag a.s.|vrijdag aanstaande|" +
    "Friday, December 25|vr 25 dec|until Friday|no later than Friday|spätestens Freitag|" +
    "bis spätestens Freitag|tot vrijdag|last Friday of the month|Christmas Day|eerste kerstdag",
  "2026-12-25T02:20": "in 1.5 days|a day and a half|36 uur",
  "2026-12-25T14:00": "14:00 am Freitag|um 14 Uhr am Freitag|overmorgen 14u",
  "2026-12-26": "in 3 days|in three days|3 days from now|in 3 Tagen|over 3 dagen|Sonnabend",
  "2026-12-26T09:00": "in 3 days at 9am|over 3 dagen om 9 uur|9 am Saturday",
  "2026-12-27": "Sunday|Sonntag|zondag",
  "2026-12-28": "start of next week|beginning of next week|Anfang nächster Woche|begin volgende week",
  "2026-12-28T09:00": "Monday morning|Montagmorgen|Montag Morgen|maandagochtend",
  "2026-12-28T19:00": "monday 7pm|Montagabend um 7|Montagabend 7",
  "2026-12-30": "next week|in a week|nächste Woche|over een week|next Wednesday|coming Wednesday",
  "2026-12-30T09:00": "Wednesday 9am",
  "2026-12-31":
    "a week from tomorrow|morgen over een week|end of the month|Ende des Monats|eind van de maand|" +
    "end of month|EOM|at the end of this month|last day of the month|Monatsende|zum Monatsende|" +
    "am Ende des Monats|aan het einde van de maand|laatste dag van de maand|end of the year|" +
    "Ende des Jahres|eind van het jaar|end of December|Silvester|New Year's Eve|the 31st",
  "2027-01-01":
    "next Friday|Friday next week|nächsten Freitag|nächste Woche Freitag|volgende vrijdag|Jan 1|" +
    "a week from Friday|a week on Friday|Freitag in einer Woche|vrijdag over een week|the 1st|" +
    "first of the month|1st of next month|start of next month|first day of next month|" +
    "start of next year|Anfang Januar|am Ersten|New Year's Day|Neujahr",
  "2027-01-01T09:00": "next Friday 9am|am nächsten Freitag um 9 Uhr",
  "2027-01-01T14:00": "volgende week vrijdag om 14:00",
  "2027-01-06": "in fourteen days|in vierzehn Tagen|over veertien dagen|2027\u201101\u201106|2 weeks|" +
    "2 weeks from now|two weeks from today|a fortnight|in a fortnight|the week after next|" +
    "übernächste Woche|2 Wochen ab heute|1 week 7 days",
  "2027-01-07": "tomorrow 2 weeks from now",
  "2027-01-08":
    "Freitag in 2 Wochen|Friday in two weeks|in 2 Wochen am Freitag|over 2 weken op vrijdag|in two weeks on Friday|2 weeks from Friday|übernächsten Freitag|" +
    "second Friday of January",
  "2027-01-15":
    "the 15th|on the 15th|15th|the fifteenth|am 15.|bis zum 15.|am fünfzehnten|de 15e|op de vijftiende|" +
    "15th of next month|next month on the 15th|am 15. des nächsten Monats|Friday the 15th|" +
    "January fifteenth|15 Jan '27|2027 Jan 15|2027-Jan-15|15-Jan|Jan-15-2027|Jan 15 next year|15 januari volgend jaar",
  "2027-01-15T09:00":
    "the 15th at 9am|9am on the 15th|Jan 15 - 9am|15.01.2027 – 09:00|Jan 15 9:00 local time|am 15. um 9 Uhr|Fri Jan 15 09:00:00 2027|" +
    "Friday, January 15, 2027 at 9:00:00 AM|9:00, 15 Jan",
  "2027-01-06T14:20": "this time in 2 weeks|in zwei Wochen um diese Zeit|over twee weken om deze tijd",
  "2027-01-14": "next Jan 14|nächsten 14. Januar|14-Jan-27|14/jan/27",
  "2027-01-22": "January twenty-second|the twenty second|zweiundzwanzigster Januar|tweeëntwintigste januari",
  "2027-01-23": "next month|in a month|nächsten Monat|volgende maand",
  "2027-01-31": "end of next month|end of January|Ende Januar|eind januari|last day of January",
  "2027-03-01": "1. März|1 Maerz 2027|1 mrt|March 1st|first Monday of March|1st Monday in March 2027|" +
    "erster Montag im März|eerste maandag van maart|first of March|am ersten März",
  "2027-03-28T10:00": "last Sunday of March at 10am|am letzten Sonntag im März um 10 Uhr|" +
    "laatste zondag van maart om 10 uur",
  "2027-04-02": "in a hundred days|in hundert Tagen|over honderd dagen",
  "2027-04-03": "03.04.2027|3.4.|3.4.27|2027/04/03|2027-4-3",
  "2027-06-23": "half a year|6 months|6mo|in einem halben Jahr|over een half jaar",
  "2027-12-01": "Dec 1|1 December 2027|Dec. 1, 2027|the 1st of December|1-Dec-2027|2027-12-01|20271201",
  "2027-12-01T17:30": "December 1st, 2027 at 5:30 PM|2027-12-01T17:30|2027-12-01 17:30:00.000|20271201T1730",
  "2027-12-08T18:00": "Dec 8 in the evening",
  "2027-12-24": "24.12.2027|24.12.27|24. 12. 2027|24-12-2027|24/12/2027|12/24/2027|12/24/27",
  "2028-02-29": "Feb 29|29.02.",
  "2028-06-23": "a year and a half|1 year 6 months|in anderthalb Jahren|over anderhalf jaar",
};

/** Part of the reason given, and the phrases refused for it. */
export const REFUSALS = {
  "day first or month first": "3/4|3/4/2027|03-04-2027",
  "before or after noon":
    "at 5|tomorrow at 5|tomorrow at 5:30|at 12|9 o'clock|morgen um 9|om 3 uur|um 5 am Freitag|" +
    "halb neun|half past eight|half 10 uur|kwart over 9 uur|ten to five|morgen um Viertel vor 12|2 uur|een uur",
  "midnight starts a day and ends it": "tomorrow at midnight|Freitag Mitternacht",
  "a time or a date": "10.12|9.30",
  "which hour of which day":
    "quarter to 12am|tonight at 1am|tonight at 3|04:30 tonight|4:30 at night|last night at 4|tonight at 12|heute Nacht|vannacht om 2 uur|tomorrow morning at 5pm",
  "not in the calendar":
    "31.02.2027|2027-02-30|2027-02-30T09:00Z|Feb 30|Feb 29 2027|13/13/2027|12.25.2027|0.1.|" +
    "the 32nd|fifth Monday of February 2027",
  "time that does not exist": "25:00|9:60|13am|24:01|2027-12-01T25:00",
  "contradicts itself": "Friday 24 December 2026|Monday tomorrow|Friday the 13th",
  "range": "Monday to Friday|9am-5pm|Montag bis Freitag|2027-12-01 09:00-10:00|this week|this weekend|" +
    "9 to 5|10 to 5pm|in 2-3 days|morgen zwischen 9 und 10|noon - 2pm|Monday at 9 - 11am|tomorrow 9 - 5pm|last 7 days|mid March|Mitte Januar",
  "outside the years": "in 999999 years|in 9000 years|0027-12-01",
  "names no day": " |.|on",
  "not understood":
    "call the landlord tomorrow|not tomorrow|before Friday|tomorrow or Friday|December|2027|15|" +
    "Dec 1 27|Dec 1-3|9-17|24-12-27|in 1.5 weeks|half a month|in 1,000 days|in 0 minutes|tomorrow 9am 10am|" +
    "over 30 days|over a week|over two weeks|nextfriday|tomorrow AM|morgen, übermorgen|1700000000|constructor|" +
    "demain|second Monday|at 9, 11am|tomorrow in 2 hours|tomorrow 2 days|tomorrow 2h|Friday in 3 days|tomorrow UTC|" +
    "3pm Mars/Olympus|tomorrow 9am +1|15th of next year|in 2 hours 3 hours|Dec 1 2027 next year",
  "a length of time": "14h|9h30",
  "in English and 8:30 in Dutch": "half nine|tomorrow half 9",
  "from this week or from the next": "Montag in 2 Wochen|dinsdag over een week",
  "several time zones": "3pm CST|tomorrow 9:00 IST",
  "is not on": "July 1 3pm EST|15.1.2027 9:00 MESZ",
  "after work or at midnight": "EOD|end of day|tomorrow EOD",
  "on Friday or on Sunday": "end of the week|Ende nächster Woche|eind van de week",
  "working days": "in 3 business days|in 2 Werktagen|over 5 werkdagen",
  "recurrence": "every Monday|jeden Tag|elke vrijdag om 9 uur",
  "exactly when": "in a few days|later today|in ein paar Tagen|straks",
};

export function phrasesOf(table) {
  return Object.entries(table).flatMap(([key, texts]) => texts.split("|").map((text) => [text, key]));
}
