import { message, SepalError, show } from "@sepal/linalg";
import { CHUNK_BYTES, invalidFile, pieces, type Source } from "./source.js";

/** The longest text that every JavaScript engine can hold as one string. */
export const LONGEST_TEXT = 500_000_000;

function decoderFor(encoding = "utf-8"): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new SepalError(
      "invalid-option",
      message`The value of ${{ option: "encoding" }} must be an encoding such as 'windows-1252' or 'utf-16le', not ${show(encoding)}.`,
      { option: "encoding", value: encoding },
    );
  }
}

/** `stream` means that more of the same text follows. */
type Decode = (bytes?: Uint8Array, stream?: boolean) => string;

/** Decodes strictly. */
export function decodingText(encoding?: string): Decode {
  const decoder = decoderFor(encoding);
  const refusal = (fault: string, cause?: unknown): SepalError =>
    invalidFile(
      message`The file ${fault} ${decoder.encoding.toUpperCase()} text. Set ${{ option: "encoding" }} to the one that it was saved in, such as 'windows-1252' or 'utf-16le'.`,
      { cause },
    );
  return (bytes, stream = false) => {
    let text: string;
    try {
      // Given a whole text at once, Node 20 reads windows-1252 as Latin-1.
      text = decoder.decode(bytes, { stream: true }) + (stream ? "" : decoder.decode());
    } catch (error) {
      throw refusal("is not", error);
    }
    // Binary data and UTF-16 can pass as UTF-8, but are full of this character.
    if (text.includes("\0")) throw refusal("holds a null character, so it is damaged or not");
    return text;
  };
}

/** The source as text, without its byte-order mark. */
export async function* textChunks(source: Source, encoding?: string): AsyncGenerator<string> {
  const decode = decodingText(encoding);
  for await (const bytes of pieces(source, CHUNK_BYTES)) yield decode(bytes, true);
  yield decode();
}

export async function textOf(source: Source, encoding?: string): Promise<string> {
  let text = "";
  for await (const chunk of textChunks(source, encoding)) {
    if (text.length + chunk.length > LONGEST_TEXT) {
      throw new SepalError(
        "limit-exceeded",
        "The file has over 500,000,000 characters, the limit for its format. Save it as CSV or Parquet.",
      );
    }
    text += chunk;
  }
  return text;
}
