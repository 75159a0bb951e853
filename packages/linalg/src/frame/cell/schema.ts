/** What a column holds. */
export type ColumnKind = "number" | "boolean" | "date" | "string";

/** How a column's cells were written. What is absent was not settled, or does not apply. */
export interface Notation {
  readonly decimal?: "." | ",";
  /** Nothing showed the decimal mark, and cells such as 1.234 were taken to have a point. */
  readonly presumed?: boolean;
  readonly dateOrder?: "dmy" | "mdy";
  /** A currency sign, a unit of measure, or "%", under which 12% is held as 0.12. */
  readonly unit?: string;
  /** Among percentages, a bare number up to this is a fraction. A larger one may have lost its sign. */
  readonly largestFraction?: number;
  /** Further markers of a missing value. */
  readonly missing?: readonly string[];
  /** False where NA, null and the like are ordinary text. */
  readonly usualMissing?: boolean;
  /** Some records left the key out, so new ones may too. */
  readonly optional?: boolean;
}

/** What a model knows of a column that it was fitted on, and so how it reads a new cell. */
export interface ColumnSchema {
  readonly name: string;
  /** Absent where training had no value to tell it by. */
  readonly kind?: ColumnKind;
  /** The texts that the model tells apart. */
  readonly categories?: readonly string[];
  /** Most training rows had none of them, as in free text, so another text is nothing unusual. */
  readonly openEnded?: boolean;
  readonly notation?: Notation;
  /** Its numbers were all 0 or 1, so yes and no can stand for them. */
  readonly binary?: boolean;
  /** The model makes no use of it, so it is neither required nor checked. */
  readonly unused?: boolean;
  /** Texts and numbers are taken as they come: no spelling is matched, and no unit checked. */
  readonly verbatim?: boolean;
}

/** The input of a fitted model. */
export interface Schema {
  readonly columns: readonly ColumnSchema[];
  /** Whether the columns had names. If so they are matched by name, and otherwise by position. */
  readonly named: boolean;
}
