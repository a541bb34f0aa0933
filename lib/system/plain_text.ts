import { ToolError } from "../common/errors.ts";

// What Windows and spreadsheets save. Each rarer one would only make the guess for a short file worse.
const ENCODINGS = [
  ...["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"],
  ...["cp932", "cp949", "gb18030", "big5hkscs", "cp850", "cp866", "mac-roman"],
];

/** Nothing if the bytes do not look like text. */
export async function decodeText(
  bytes: Uint8Array,
  given?: string,
): Promise<{ text: string; warning?: string } | undefined> {
  const [{ chardet }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const { encoding, confidence } = given
    ? { encoding: given, confidence: 1 }
    : chardet.detect(withoutSignature(bytes), { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  if (!encoding) return undefined;
  if (!iconv.encodingExists(encoding)) {
    throw new ToolError(
      "invalid_argument",
      `"${encoding}" is not an encoding. Try "utf-8" or "windows-1252".`,
    );
  }
  const text = iconv.decode(bytes, encoding);
  // One stray NUL in a short file passes for UTF-16 without a byte order mark.
  const isGuess = !given && (confidence < chardet.MINIMUM_THRESHOLD || encoding.startsWith("utf-16-"));
  const isDoubtful = text.includes("\ufffd") || (text !== "" && isGuess);
  const doubt = `This file was read as ${encoding}. If some letters look wrong, pass another encoding, ` +
    `such as "windows-1252" or "utf-8".`;
  return { text, warning: isDoubtful ? doubt : undefined };
}

/**
 * The detector cannot be told to ignore file signatures, and many are plain letters: `BMI,kg` would be a picture.
 * Another first letter changes no encoding, and it still knows a real picture by the rest.
 */
function withoutSignature(bytes: Uint8Array): Uint8Array {
  return /\w/.test(String.fromCharCode(bytes[0] ?? 0)) ? bytes.with(0, "x".charCodeAt(0)) : bytes;
}
