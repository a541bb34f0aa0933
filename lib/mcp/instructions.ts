/** With `needs`, it is said only if a tool whose name matches is offered. */
type Sentence = string | { needs: RegExp; text: string };

/** Lines of sentences. */
export type Instructions = Sentence[][];

export function when(needs: RegExp, text: string): Sentence {
  return { needs, text };
}

export function instructionsFor(offered: { name: string }[], lines: Instructions): string {
  const textOf = (sentence: Sentence): string | [] => {
    if (typeof sentence === "string") return sentence;
    return offered.some(({ name }) => sentence.needs.test(name)) ? sentence.text : [];
  };
  return lines.map((line) => line.flatMap(textOf).join(" ")).filter(Boolean).join("\n");
}

export interface Prompt {
  name: string;
  title: string;
  description: string;
  /** The tools without which it is not offered. */
  needs: string[];
  takesNote?: boolean;
  text: Instructions;
}
