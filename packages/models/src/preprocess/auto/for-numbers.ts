// What `autoPrepare` makes of numbers, booleans and dates.
import type { Features } from "../../data/features.js";
import { gatherPresent, medianOf } from "../../statistics/median.js";
import { momentsOf } from "../../statistics/moments.js";
import type { TransformerSet } from "../../transform/transformer.js";
import { countCategories } from "../categories.js";
import { DATE_PARTS, takeDatePart, varies } from "../encode/date-part.js";
import type { Encoding } from "../encode/encodings.js";
import type { Scaling } from "../encode/values.js";
import { deviationOf } from "../rescale.js";
import { type AutoPrepareOptions, MIN_ROWS } from "./options.js";

/** With fewer rows than this for each hour, weekday or month, indicators would be mostly noise. */
const ROWS_PER_INDICATOR = 20;

interface Needs {
  readonly fills: boolean;
  readonly standardize?: boolean;
}

/** Gives a column's scaling, and how many values it has. */
function scalerOf(
  features: Features,
  { fills, standardize }: Needs,
): (col: number) => [Scaling, number] {
  const moments = standardize ? momentsOf({ features }) : undefined;
  const values = new Float64Array(features.rows);
  return (col) => {
    const present = gatherPresent(features, col, values);
    const fill = fills ? medianOf(values, present) : null;
    if (features.columns[col].kind === "boolean") {
      return [{ fill: fill && Math.floor(fill), centre: 0, scale: 1 }, present];
    }
    const scale = moments ? deviationOf(moments, col) : 1;
    return [{ fill, centre: moments?.means[col] ?? 0, scale }, present];
  };
}

/** The date itself is the trend. Models that want standardised input cannot cut a number into ranges. */
function cyclesOf(features: Features, col: number, needs: Needs): Encoding[] {
  return DATE_PARTS.filter((part) => part !== "trend").flatMap((part) => {
    const values = takeDatePart(features, col, part);
    if (!varies(values)) return [];
    const categories = countCategories(values, 0).flatMap(({ category }) => category ?? []);
    const hasIndicators =
      needs.standardize && features.rows >= ROWS_PER_INDICATOR * categories.length;
    const as = hasIndicators ? { categories } : scalerOf(values, needs)(0)[0];
    return { encoder: "datePart", col, learned: { part, as } };
  });
}

/** Gives a column's encodings: none if it has no value. */
export function numberEncoderOf(
  { features, consumer }: TransformerSet,
  { standardize }: AutoPrepareOptions,
): (col: number) => Encoding[] {
  const needs = { fills: !consumer?.gaps, standardize };
  const scalingOf = scalerOf(features, needs);
  return (col) => {
    const [learned, present] = scalingOf(col);
    if (present === 0) return [];
    const encodings: Encoding[] = [{ encoder: "scaled", col, learned }];
    if (needs.fills && features.rows - present >= MIN_ROWS) {
      encodings.push({ encoder: "missingIndicator", col, learned: null });
    }
    if (features.columns[col].kind === "date") encodings.push(...cyclesOf(features, col, needs));
    return encodings;
  };
}
