// What drives it?
import { show } from "@sepal/linalg";
import { aside, type Block, type Cell, figure, lead, pair, table } from "../blocks.js";
import { capital, listed, percent, whole } from "../format.js";
import type { Reliance, Report } from "../report.js";
import { taskOf } from "../tasks/index.js";

const NAMED_COLUMNS = 3;
/** A step against the trend is a wobble if it is under this share of the whole change. */
const WOBBLE = 0.15;
/** A column's bars fill their room, but never so far that a weak effect looks like a strong one. */
const MOST_MAGNIFIED = 2.5;

/** Which way the model's answer goes, all else being equal. */
function directionOf({ isOrdered, values, column }: Reliance, answer: string): string {
  const known = values.filter(({ value }) => value !== null);
  const curve = known.map(({ modelled }) => modelled);
  const heights = values.map(({ modelled }) => modelled);
  const range = Math.max(...heights) - Math.min(...heights);
  const change = curve[curve.length - 1] - curve[0];
  if (!(range > 0)) return "";
  const isSteady = curve.slice(1).every((next, at) => (next - curve[at]) / change > -WOBBLE);
  if (isOrdered && isSteady && Math.abs(change) > range / 2)
    return `The higher ${show(column)} is, the ${change > 0 ? "higher" : "lower"} ${answer}.`;
  const [most, least] = [Math.max, Math.min].map(
    (pick) => values[heights.indexOf(pick(...heights))].value ?? "a missing value",
  );
  return `${capital(answer)} is highest for ${most}, and lowest for ${least}.`;
}

export function reliance(report: Report): Block {
  const { about, trust } = report;
  const { meanLabel, answer, formatMean } = taskOf(about).words(about);
  const all = report.reliance;
  if (all.length === 0) return lead("The model relies on no one column enough to show.");
  const reachOf = ({ values }: Reliance): number =>
    Math.max(
      0,
      ...values
        .flatMap(({ actual, modelled }) => [actual, modelled])
        .map((mean) => Math.abs(mean - trust.average)),
    );
  const least = Math.max(...all.map(reachOf)) / MOST_MAGNIFIED;
  const rowsOf = (one: Reliance): Cell[][] => {
    const reach = Math.max(least, reachOf(one));
    const leaning = (mean: number): Cell => ({
      text: formatMean(mean),
      lean: (mean - trust.average) / reach || 0,
    });
    return one.values.map(({ value, rows, actual, modelled }) => [
      value ?? "missing",
      whole(rows),
      leaning(actual),
      leaning(modelled),
    ]);
  };
  const figures = all.map((one) =>
    figure(
      `${one.column}: ${percent(one.importance)} of the model's weight.`,
      directionOf(one, answer),
      one.values.length > 0
        ? table({ header: ["", "Rows", "In fact", "All else equal"], rows: rowsOf(one) })
        : aside("Its values recur too seldom to be shown one by one."),
    ),
  );
  return [
    lead(
      `The model relies most on ${listed(all.slice(0, NAMED_COLUMNS).map(({ column }) => show(column)))}.`,
    ),
    `“In fact” is ${meanLabel} where a column has that value. “All else equal” is what the model expects when only that column changes. Bars start from the overall ${formatMean(trust.average)}. Rare values are not shown. This is what goes together, which need not be cause and effect.`,
    pair(...figures),
  ];
}
