import { checkLimit, SepalError } from "@sepal/linalg";
import { unzipSync } from "fflate";
import { type Shown, shownBy } from "./number-format.js";
import { elementsOf, isTrue, RichText, unescaped, walkXml } from "./xml.js";

const WORKBOOK = "xl/workbook.xml";

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  xml(): Uint8Array;
}

/** A workbook's sheets of cells, and what those cells refer to. */
export interface Workbook {
  readonly sheets: readonly Sheet[];
  readonly texts: readonly string[];
  /** By a cell's style. */
  readonly shown: readonly Shown[];
  readonly isFrom1904: boolean;
}

export function openWorkbook(zip: Uint8Array): Workbook {
  checkArchive(zip);
  // Unpacking on this thread needs no worker, which a content security policy could forbid.
  const part = (path: string): Uint8Array => {
    const filter = ({ name }: { name: string }): boolean =>
      name.toLowerCase() === path.toLowerCase();
    const [bytes] = Object.values(unzipSync(zip, { filter }));
    if (!bytes) throw new Error(`it lacks ${path}`);
    return bytes;
  };
  const links = elementsOf(part("xl/_rels/workbook.xml.rels"), "Relationship").map(
    ([, { Id, Type = "", Target = "" }]) => ({
      id: Id,
      type: Type.slice(Type.lastIndexOf("/") + 1),
      xml: () => part(Target[0] === "/" ? Target.slice(1) : `xl/${Target}`),
    }),
  );
  const sheets: Sheet[] = [];
  let isFrom1904 = false;
  for (const [element, attributes] of elementsOf(part(WORKBOOK), "workbookPr", "sheet")) {
    isFrom1904 ||= isTrue(attributes.date1904);
    if (element !== "sheet") continue;
    const { name = "", state = "visible" } = attributes;
    const linkId = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
    const link = links.find(({ id }) => id === linkId);
    if (link?.type !== "worksheet") continue;
    sheets.push({ name: unescaped(name), isHidden: state !== "visible", xml: link.xml });
  }
  const [texts, styles] = ["sharedStrings", "styles"].map((wanted) =>
    links.find(({ type }) => type === wanted)?.xml(),
  );
  return {
    sheets,
    texts: texts ? sharedTexts(texts) : [],
    shown: styles ? shownByStyle(styles) : [],
    isFrom1904,
  };
}

function checkArchive(zip: Uint8Array): void {
  let unpacked = 0;
  let isWorkbook = false;
  unzipSync(zip, {
    filter: ({ name, originalSize }) => {
      unpacked += originalSize;
      isWorkbook ||= name === WORKBOOK;
      return false;
    },
  });
  checkLimit("unpackedBytes", unpacked, "The file");
  if (!isWorkbook) {
    throw new SepalError(
      "unsupported",
      "The file is a zip archive, but not an xlsx workbook. Unpack it, or save it as CSV or xlsx.",
    );
  }
}

function sharedTexts(xml: Uint8Array): string[] {
  const texts: string[] = [];
  const rich = new RichText();
  walkXml(xml, {
    close: (name, text) => (name === "si" ? texts.push(rich.take()) : rich.close(name, text)),
  });
  return texts;
}

function shownByStyle(xml: Uint8Array): Shown[] {
  const codes = new Map<string | undefined, string>();
  const shown: Shown[] = [];
  // Named and conditional styles are made of the same elements, so the list matters.
  let list = "";
  const elements = elementsOf(xml, "numFmts", "cellStyleXfs", "cellXfs", "dxfs", "numFmt", "xf");
  for (const [name, { numFmtId, formatCode = "" }] of elements) {
    if (name.endsWith("s")) list = name;
    else if (list === "numFmts") codes.set(numFmtId, unescaped(formatCode));
    else if (list === "cellXfs") shown.push(shownBy(Number(numFmtId), codes.get(numFmtId)));
  }
  return shown;
}
