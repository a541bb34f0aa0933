import type { Recording } from "../../source.ts";
import { Mergeable, type MergeableValue } from "./mergeable.ts";
import { readText } from "./text_object.ts";

const RECORDING = "com.apple.notes.ICTTAudioRecording";
// Two passes over one recording hear nearly the same words.
const SAME_WORDS = 0.8;

interface Word {
  text: string;
  speaker?: string;
  time?: number;
}

export function readRecording(blob: Uint8Array): Recording {
  const graph = new Mergeable(blob);
  const root = graph.root(RECORDING);
  const summaries = ["summary", "topLineSummary"].map((key) => graph.textObject(root.get(key)));
  const fragments = graph.list(root.get("fragments"))
    .map((fragment) => joinWords(withoutRepeatedPasses(readWords(graph, fragment))));
  return {
    transcript: fragments.filter(Boolean).join("\n\n"),
    summary: summaries.map((summary) => summary && readText(summary).trim()).find(Boolean) ?? "",
  };
}

/** The identifiers of a recording's fragments, in the order in which they play. */
export function readFragmentOrder(blob: Uint8Array): string[] {
  const graph = new Mergeable(blob);
  return graph.list(graph.root(RECORDING).get("fragments"))
    .flatMap((fragment) => graph.string(graph.fields(fragment).get("identity")) ?? []);
}

function readWords(graph: Mergeable, fragment: MergeableValue): Word[] {
  const transcript = graph.fields(fragment).get("transcript");
  if (graph.isNull(transcript)) return [];
  const { order, items } = graph.array(transcript);
  return order.map((uuid) => {
    const segment = graph.fields(items.get(uuid));
    return {
      text: graph.string(segment.get("text")) ?? "",
      speaker: graph.string(segment.get("speaker")),
      time: graph.number(segment.get("timestamp")),
    };
  });
}

/** Notes can store a transcript twice over: the time falls back to the start, and the words repeat. */
function withoutRepeatedPasses(words: Word[]): Word[] {
  const passes: Word[][] = [];
  words.forEach((word, index) => {
    const [first, previous] = [passes.at(-1)?.[0]?.time ?? 0, words[index - 1]?.time ?? 0];
    const startsOver = word.time !== undefined && word.time < first + (previous - first) / 2;
    if (startsOver || index === 0) passes.push([]);
    passes.at(-1)?.push(word);
  });
  return passes.filter((pass, index) => !repeats(pass, passes[index - 1])).flat();
}

function repeats(pass: Word[], earlier: Word[] = []): boolean {
  const heard = new Set(earlier.map(({ text }) => text.trim()));
  const again = pass.filter(({ text }) => heard.has(text.trim())).length;
  return again >= SAME_WORDS * Math.max(pass.length, earlier.length);
}

function joinWords(words: Word[]): string {
  const parts = words.map(({ text, speaker }, index) => {
    const previous = words[index - 1];
    const endsInSpace = /\s/.test(previous?.text.at(-1) ?? "");
    if (speaker && speaker !== previous?.speaker) {
      return `${previous?.text.endsWith("\n") ? "" : "\n"}${speaker}: ${text.trimStart()}`;
    }
    return endsInSpace ? text.trimStart() : /^\s/.test(text) ? text : ` ${text}`;
  });
  return parts.join("").trim();
}
