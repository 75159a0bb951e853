import { rules } from "@sepal/linalg/options";
import { defineTransformer } from "../transform/transformer.js";
import {
  columnStep,
  encodeSelected,
  type Selection,
  selectionRule,
  selectOfKind,
} from "./encode/column-step.js";
import { DATE_PARTS, type DatePart, takeDatePart, varies } from "./encode/date-part.js";
import { type Encodings, type OriginDetails, originsOf } from "./encode/encodings.js";

export interface DatePartsOptions {
  /**
   * The columns to take apart, by name or index. By default, all dates.
   * @default null
   */
  readonly select?: Selection;
  /**
   * The parts to give, where they vary in training. The trend is the days since 1970.
   * @default ["trend", "hour", "weekday", "month"]
   */
  readonly parts?: readonly DatePart[];
}

/** Replaces each date with its trend, hour, weekday and month, in UTC. Missing dates stay missing. */
export const dateParts = defineTransformer<DatePartsOptions, Encodings, OriginDetails>({
  ...columnStep("dateParts"),
  options: {
    select: [selectionRule(), null],
    parts: [rules.listOf(rules.oneOf(...DATE_PARTS), 1), DATE_PARTS],
  },
  fit: ({ features }, { select, parts }) =>
    encodeSelected(features, selectOfKind("dateParts", features, select, "date"), (col) =>
      parts
        .filter((part) => varies(takeDatePart(features, col, part)))
        .map((part) => ({
          encoder: "datePart",
          col,
          learned: { part, as: { fill: null, centre: 0, scale: 1 } },
        })),
    ),
  details: { origins: originsOf },
});
