/** A note's content, between the stored protobuf, Markdown and HTML. */
export interface Document {
  blocks: Block[];
}

export type Block = Paragraph | Table;

export type ParagraphStyle =
  | "body"
  | "title"
  | "heading"
  | "subheading"
  | "mono"
  | "bullet"
  | "dash"
  | "number"
  | "checklist";

/** One line of a note. A blank line has no spans. */
export interface Paragraph {
  kind: "paragraph";
  style: ParagraphStyle;
  /** From 0. Any style can be indented, and a list can open at any level. */
  indent: number;
  /** The depth of block quote; 0 for none. */
  quote: number;
  /** A ticked checklist item. */
  done?: boolean;
  /** The number at which a numbered list starts; only on its first item. */
  start?: number;
  /** In a list that a caller sent as Markdown: an item's marker, or the indentation of text below an item. */
  typed?: string;
  /** How Notes holds a title, a heading or a line of code. One that a caller has just sent has neither. */
  storedAs?: "style" | "large bold" | "font";
  /** The size of large bold text, if it is not what a script's title or heading usually gets. */
  headingSize?: number;
  /** Notes' number for a style that is not known here, and is shown as body text. */
  unknownStyle?: number;
  align?: "center" | "right" | "justify";
  spans: Span[];
}

/** A table stands on a line of its own. Rows are equally long, and in reading order. */
export interface Table {
  kind: "table";
  rows: Cell[][];
  rightToLeft?: boolean;
  /** Some cell is centred or aligned right, which only a stored table can be. */
  hasAlignedCells?: boolean;
  /** Some cell holds a list item, a heading or the like. Likewise. */
  hasStyledCells?: boolean;
}

/** Line breaks in a cell are soft breaks. */
export type Cell = Span[];

/** A line break inside a paragraph. Text never holds "\n". */
export const SOFT_BREAK = "\u2028";

/** A mark that is off is absent, never false. */
export interface Marks {
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strike?: boolean;
  baseline?: "super" | "sub";
  /** Set in a monospaced font. */
  code?: boolean;
  highlight?: boolean;
  link?: string;
  /** `#RRGGBB`, or `#RRGGBBAA` if it is not opaque. */
  color?: string;
  /** In points. */
  size?: number;
  /** A font other than the usual ones for text and for code. */
  font?: string;
}

export interface Span extends Marks {
  /** For an embed, what stands for it: `#travel`, a person's name, a linked note's title, a file name. */
  text: string;
  embed?: Embed;
}

/** Something that Notes keeps outside the text. */
export type Embed =
  | { kind: "attachment"; id: string; picture?: boolean }
  | { kind: "tag" | "mention" | "calculation" | "divider" }
  | { kind: "note_link"; url: string }
  /** A picture that Markdown or HTML refers to. No stored note has one. */
  | { kind: "image"; url: string }
  /** Its row is gone or unreadable. The span's text is a placeholder such as `[missing tag]`. */
  | { kind: "missing" };
