import { checkOptionNames, isPlainObject, rules } from "@sepal/linalg/options";
import { usesOf } from "../contract/input-schema.js";
import { type Features, findFeatures, takeColumns } from "../data/features.js";
import { assemble, copyOf, type Part } from "../preprocess/assemble.js";
import {
  defineTransformer,
  type FittedTransformer,
  fittedTransformerRule,
  Transformer,
  transformed,
  transformedTraining,
} from "../transform/transformer.js";
import { fitStep } from "./steps.js";

/** What to do with some columns: transform them, keep them as they are, or leave them out. */
export type ColumnAction = Transformer | "passthrough" | "drop";

/** The column names of a record, of an array of records, or of a table. */
export type ColumnName<Source> = Source extends { column(name: infer Name): unknown }
  ? Name & string
  : keyof (Source extends readonly (infer Row)[] ? Row : Source) & string;

export interface ColumnGroup<Name extends string = string> {
  /** Columns, by name or by index. */
  readonly select: readonly (Name | number)[];
  readonly apply: ColumnAction;
}

export interface ColumnsOptions {
  /**
   * What to do with the columns that no group selects. Their output comes last.
   * @default "drop"
   */
  readonly remainder?: ColumnAction;
}

export interface ColumnsDetails {
  /** The fitted transformer of each group and then of the remainder, or null where there is none. */
  readonly transformers: (FittedTransformer | null)[];
}

/** A group, or the remainder, once fitted. One that is dropped has no columns. */
export interface Branch {
  readonly selected: Int32Array;
  readonly transformer: FittedTransformer | null;
}

const OUTPUT = "The output of columns";
const ACTIONS = "a transformer, 'passthrough' or 'drop'";

function isAction(value: unknown): boolean {
  return value instanceof Transformer || value === "passthrough" || value === "drop";
}

function isGroup(group: ColumnGroup): boolean {
  return (
    isPlainObject(group) &&
    Object.keys(group).length === 2 &&
    isAction(group.apply) &&
    Array.isArray(group.select) &&
    group.select.every((key) => typeof key === "string" || (Number.isInteger(key) && key >= 0))
  );
}

/** They count as named, since an index among them would mislead in a message. */
function inputOf(features: Features, selected: Int32Array): Features {
  return { ...takeColumns(features, selected), named: true };
}

export const columnTransformer = defineTransformer<
  ColumnsOptions & { readonly groups: readonly ColumnGroup[] },
  readonly Branch[],
  ColumnsDetails
>({
  kind: "columns",
  options: {
    groups: [
      rules.listOf(rules.rule(`{ select: [names or indices], apply: ${ACTIONS} }`, isGroup)),
    ],
    remainder: [rules.rule<ColumnAction>(ACTIONS, isAction), "drop"],
  },
  accepts: { gaps: true, text: true, weights: true },

  *fit(data, { groups, remainder }, warn) {
    const selections = groups.map(({ select }) => findFeatures(data.features, select));
    const taken = new Set(selections.flat());
    selections.push([...data.features.columns.keys()].filter((col) => !taken.has(col)));
    const branches: Branch[] = [];
    for (const [index, positions] of selections.entries()) {
      const action = groups[index]?.apply ?? remainder;
      const selected = new Int32Array(action === "drop" ? [] : positions);
      let transformer: FittedTransformer | null = null;
      if (typeof action !== "string" && selected.length > 0) {
        const features = inputOf(data.features, selected);
        transformer = yield* fitStep(action, { ...data, features }, warn);
      }
      branches.push({ selected, transformer });
    }
    return branches;
  },

  transform({ state }, features) {
    const parts = state.map(({ selected, transformer }) => {
      if (!transformer) return copyOf(features, selected);
      return copyOf(transformed(transformer, inputOf(features, selected)));
    });
    return assemble(features, parts, OUTPUT);
  },

  *transformTraining({ state }, data) {
    const parts: Part[] = [];
    for (const { selected, transformer } of state) {
      const features = inputOf(data.features, selected);
      parts.push(
        copyOf(
          transformer ? yield* transformedTraining(transformer, { ...data, features }) : features,
        ),
      );
    }
    return assemble(data.features, parts, OUTPUT);
  },

  uses({ state, columns }, isNeeded) {
    const isUsed = columns.map(() => false);
    let offset = 0;
    for (const { selected, transformer } of state) {
      const isOwnNeeded = (output: number): boolean => isNeeded(offset + output);
      const own = transformer && usesOf(transformer, isOwnNeeded);
      for (const [index, col] of selected.entries())
        isUsed[col] ||= own ? own[index] : isOwnNeeded(index);
      offset += transformer ? transformer.transformToFrame([]).columns.length : selected.length;
    }
    return isUsed;
  },

  saved: ({ columns, options }) =>
    rules.listOfLength(
      rules.fields({
        selected: rules.indices(columns.length),
        transformer: rules.orNull(fittedTransformerRule()),
      }),
      options.groups.length + 1,
    ),

  details: { transformers: ({ state }) => state.map(({ transformer }) => transformer) },
});

/**
 * Applies different transformers to different columns, and puts their outputs side by side. Give
 * the type of your records or table, as in `columns<typeof X>(…)`, to have the names checked.
 */
export function columns<Source = Record<string, unknown>>(
  groups: readonly ColumnGroup<ColumnName<NoInfer<Source>>>[],
  options: ColumnsOptions = {},
): Transformer<ColumnsDetails> {
  checkOptionNames("columns", options, ["remainder"]);
  return columnTransformer({ ...options, groups });
}
