// Ids that repeat: the patients or customers that each have several rows.
import { extentOf, isIdColumn } from "./id-columns.js";
import { idHintOf, namesCategory, namesPerson, namesQuantity } from "./names.js";
import { isWhole, type RankedColumn } from "./ranked-column.js";
import { scatteredRow } from "./sorted-files.js";
import { holdsFreeText, isAddressColumn } from "./text-columns.js";

/** With fewer values, "customer" is new or returning, and an id of something else is a category. */
const MIN_SUBJECTS = { personId: 4, person: 10, other: 20 };
/** Rows are of one subject where so many of the other columns vary so little among them. */
const LIKENESS = { minColumns: 3, shareOfColumns: 0.8, maxVariation: 0.1 };
/** Whole numbers of one length look like ids from this many digits. */
const MIN_ID_DIGITS = 5;
/** So many pairs of rows settle how alike a subject's rows are. */
const MOST_PAIRS = 50_000;

/** How much a column varies between rows of one subject, as a share of how much it does in all. */
function variationWithin(subject: RankedColumn, { kind, ranks }: RankedColumn): number {
  const distance = (a: number, b: number): number =>
    kind === "string" ? Number(ranks[a] !== ranks[b]) : (ranks[a] - ranks[b]) ** 2;
  const rows = ranks.length;
  const previous = new Int32Array(subject.count + 1).fill(-1);
  let [within, between] = [0, 0];
  for (let row = 0, pairs = 0; row < rows && pairs < MOST_PAIRS; row++) {
    const id = subject.ranks[row];
    if (id > 0 && previous[id] >= 0) {
      pairs++;
      within += distance(row, previous[id]);
      between += distance(row, scatteredRow(row, rows));
    }
    previous[id] = row;
  }
  return within / between;
}

/** Whether the other columns all but repeat with this one, so that a model could recognise it. */
function isRecognisable(column: RankedColumn, columns: readonly RankedColumn[]): boolean {
  const others = columns.filter((other) => other !== column && other.count > 1);
  let spare =
    others.length - Math.max(LIKENESS.minColumns, LIKENESS.shareOfColumns * others.length);
  return (
    spare >= 0 &&
    others.every((other) => variationWithin(column, other) <= LIKENESS.maxVariation || --spare >= 0)
  );
}

function holdsLongCodes(column: RankedColumn): boolean {
  const { low, span } = extentOf(column);
  const digits = String(low).length;
  return low > 0 && digits >= MIN_ID_DIGITS && String(low + span).length === digits;
}

function isSubjectColumn(column: RankedColumn, columns: readonly RankedColumn[]): boolean {
  const { name, kind, count, present } = column;
  if (count === present || namesCategory(name)) return false;
  if (kind === "string" ? holdsFreeText(column) : !isWhole(column)) return false;
  const isId = idHintOf(name) === "id";
  if (namesPerson(name)) return count >= (isId ? MIN_SUBJECTS.personId : MIN_SUBJECTS.person);
  if (count < MIN_SUBJECTS.other) return false;
  if (isId || isIdColumn(column) || isAddressColumn(column)) return true;
  const mayBeId = kind === "string" || (holdsLongCodes(column) && !namesQuantity(name));
  // Rows that were merely entered twice make every column look like a subject's.
  return mayBeId && present >= 3 * count && isRecognisable(column, columns);
}

/** The columns that name the subject of several rows: those of people first, then the finest. */
export function findSubjects(columns: readonly RankedColumn[]): RankedColumn[] {
  const isPerson = ({ name }: RankedColumn): number => Number(namesPerson(name));
  const found = columns
    .filter((column) => isSubjectColumn(column, columns))
    .sort((a, b) => isPerson(b) - isPerson(a) || b.count - a.count);
  // A subject's town or trade repeats with it too, and is a feature.
  const isNamed = (column: RankedColumn): boolean =>
    namesPerson(column.name) || idHintOf(column.name) === "id";
  return found.filter((column, at) => at === 0 || isNamed(column));
}
