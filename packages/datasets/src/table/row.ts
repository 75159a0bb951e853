/** A cell as a table gives it. A missing value is `null`. */
export type Value = number | boolean | Date | string | null;

/** The row of a table whose columns the compiler cannot know, such as one read from a file. */
export type AnyRow = Record<string, Value>;

export type ColumnName<Row> = keyof Row & string;

/** What a cell becomes in a table: a bigint is a number (unless too long for one), and `undefined` is `null`. */
export type Stored<T> = T extends bigint ? number : T extends undefined ? null : T;

export type StoredRow<Row> = { -readonly [Name in keyof Row]-?: Stored<Row[Name]> };

/** The values of a column that can serve as class labels. */
export type LabelOf<T> = Extract<T, string | number | boolean>;

/** A row with one column added or replaced. */
export type WithColumn<Row, Name extends string, T> = {
  [Key in keyof Row | Name]: Key extends Name
    ? string extends Key
      ? Value
      : T
    : Row[Key & keyof Row];
};

/** A row after the named columns have had their missing values filled. */
export type Filled<Row, Name> = {
  [Key in keyof Row]: string extends Key
    ? Row[Key]
    : Key extends Name
      ? NonNullable<Row[Key]>
      : Row[Key];
};
