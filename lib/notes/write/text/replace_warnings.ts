import { hiddenStylesOnlyIn } from "../../document/losses.ts";
import type { Document } from "../../document/model.ts";
import { plainText } from "../../document/plain_text.ts";

export function replaceWarnings(before: Document, after: Document): string[] {
  const warnings = [];
  if (shareKept(before, after) < 0.5) {
    warnings.push("More than half of the old text is gone. previousVersion, in the trash, has it all.");
  }
  const styles = hiddenStylesOnlyIn(before, after);
  if (styles.length > 0) {
    warnings.push(
      `The old body had styling that Markdown does not show, and that is gone: ${styles.join(", ")}.`,
    );
  }
  return warnings;
}

/** How much of the old text, counted by the letters of its words, is still there. */
function shareKept(before: Document, after: Document): number {
  const wordsOf = (document: Document): string[] => plainText(document).split(/\s+/).filter(Boolean);
  const available = Map.groupBy(wordsOf(after), (word) => word);
  const old = wordsOf(before);
  const kept = old.filter((word) => available.get(word)?.pop());
  return old.length === 0 ? 1 : kept.join("").length / old.join("").length;
}
