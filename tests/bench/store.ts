// A store of made-up notes, the same for the same count, with the right total for each planted search.
import { buildStore } from "../simulated_mac/notes/store.ts";
import { seededRandom } from "../support/random.ts";

const VOCABULARY = 50_000;
const MEDIAN_WORDS = 120;
// The made-up words have no j, q, x or z, so a planted word cannot arise by chance.
const ONSETS = "b d f g h k l m n p r s t v w st tr ch pl".split(" ");
const ENDS = "a e e i o u an en er es in on ar el".split(" ");

/** Each is in one note out of `every`. */
const PLANTED = [
  { query: "jukebox", line: "the old Jukebox", every: 9 },
  { query: "quizzes", line: "two quizzes", every: 1_000 },
  { query: "jalapeno", line: "one jalapeño", every: 101 },
  { query: "京都", line: "来週は京都へ行きます", every: 103 },
  { query: "heizung", line: "Fußbodenheizungsventil", every: 107 },
  { query: "juxtapose", line: { image: "board.png", ocr: "juxtapose", noFile: true }, every: 109 },
  { query: "example.org/zq", line: { text: "a page", link: "https://example.org/zq" }, every: 113 },
];
/** No note holds all of it. It has a typo, and a word in another form. */
const QUESTION = "where did I write about the jukbeox and that quiz with jalapenos";

export function buildBenchStore(dir, count) {
  const { below, pick } = seededRandom(1);
  const fraction = () => below(1e6) / 1e6;
  const vocabulary = Array.from(
    { length: VOCABULARY },
    (_, rank) =>
      Array.from({ length: rank < 50 ? 1 : 2 + below(2) }, () => pick(ONSETS) + pick(ENDS)).join(""),
  );
  // As in a real language, a word's frequency falls with its rank.
  const words = (length) =>
    Array.from({ length }, () => vocabulary[Math.floor(VOCABULARY ** fraction()) - 1]).join(" ");
  const kindsOfLine = [
    () => [`${words(20)} `, { text: words(2), bold: true }, ` ${words(18)}.`],
    () => `${words(10)}${pick(["", "", "", "’s", " é", " 🙂"])}`,
    () => ({ style: "bullet", text: words(6) }),
    () => ({ done: below(2) === 0, text: words(4) }),
  ];
  const searches = Object.fromEntries(PLANTED.map(({ query }) => [query, { total: 0 }]));

  const notes = Array.from({ length: count }, (_, index) => {
    // Most notes are short and a few are very long. A line has 15 words on average.
    const spread = Math.exp(2.4 * (fraction() + fraction() + fraction() - 1.5));
    const lines = Array.from({ length: Math.ceil(MEDIAN_WORDS * spread / 15) }, () => pick(kindsOfLine)());
    if (index % 5 === 0) lines.push({ tag: `topic${index % 30}` });
    if (index % 10 === 1) lines.push({ image: "photo.png", ocr: words(40), noFile: true });
    if (index % 25 === 2) lines.push({ table: [[words(1), words(2)], [words(1), words(3)]] });
    for (const { query, line } of PLANTED.filter(({ every }) => index % every === 7)) {
      lines.push(line);
      searches[query].total++;
    }
    const modified = Date.UTC(2020, 0) + below(150_000_000) * 1_000;
    return { title: `${words(3)} ${index}`, folder: `Area ${below(40)}`, lines, modified };
  });
  buildStore(dir, { notes });
  return { searches, question: QUESTION };
}
