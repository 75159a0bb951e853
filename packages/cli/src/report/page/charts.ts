// Every chart is drawn at the width of a phone, so that its text never shrinks. A wider page sets
// two side by side. Colours are the style sheet's, and each series has a shape of its own as well.
import * as Plot from "@observablehq/plot";
import { printable } from "@sepal/linalg";
import { parseHTML } from "linkedom";
import type { FollowUp } from "../figures.js";
import { clipped } from "../format.js";
import type { Point, Scatter } from "../report.js";
import { type Html, html, trusted } from "./html.js";

interface Series {
  readonly tone: "accent" | "second" | "muted" | "ink";
  readonly symbol: "circle" | "triangle" | "square" | "times";
  readonly isFilled: boolean;
  /** The same shape as text, for a legend. */
  readonly glyph: string;
}

export const SERIES = {
  accent: { tone: "accent", symbol: "triangle", isFilled: true, glyph: "▲" },
  accentOpen: { tone: "accent", symbol: "triangle", isFilled: false, glyph: "△" },
  second: { tone: "second", symbol: "square", isFilled: true, glyph: "■" },
  secondOpen: { tone: "second", symbol: "square", isFilled: false, glyph: "□" },
  line: { tone: "accent", symbol: "square", isFilled: true, glyph: "━" },
  dashes: { tone: "muted", symbol: "square", isFilled: false, glyph: "╌" },
  plain: { tone: "muted", symbol: "circle", isFilled: false, glyph: "○" },
  struck: { tone: "ink", symbol: "times", isFilled: false, glyph: "×" },
} as const satisfies Record<string, Series>;

/** None is filled, so that none hides another. */
const GROUP_SERIES: Record<Point["group"], Series> = {
  negative: SERIES.plain,
  unlabelled: SERIES.secondOpen,
  positive: SERIES.accentOpen,
  removed: SERIES.struck,
};

export const SHARE = { domain: [0, 1], ticks: 5 };
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 4,
});
const { document } = parseHTML("<html></html>");

export function dots(
  data: Plot.Data,
  { tone, symbol, isFilled }: Series,
  options: Plot.DotOptions,
): Plot.Dot {
  const paint = isFilled
    ? { fill: `var(--${tone})` }
    : { stroke: `var(--${tone})`, strokeWidth: 1.2 };
  return Plot.dot(data, { symbol, r: 3.5, ...paint, ...options });
}

export function chart(
  description: string,
  legend: readonly (readonly [Series, string])[],
  options: Plot.PlotOptions,
): Html {
  const svg = Plot.plot({
    document,
    width: 340,
    height: 250,
    marginTop: 28,
    marginRight: 18,
    marginBottom: 40,
    marginLeft: 48,
    className: "plot",
    ...options,
    x: { labelAnchor: "center", labelArrow: false, tickSize: 3, ...options.x },
    y: { grid: true, labelArrow: false, tickSize: 0, ...options.y },
  });
  // The description goes through our own escaping, and the page's style sheet replaces Plot's.
  svg.querySelector("style")?.remove();
  return html`<div role="img" aria-label="${description}">${trusted(svg.outerHTML)}</div>
<p class="legend">${legend.map(([{ tone, glyph }, name]) => html`<span><b class="${tone}">${glyph}</b> ${name}</span> `)}</p>`;
}

function axis(name: string): Plot.ScaleOptions {
  return {
    label: clipped(printable(name)),
    nice: true,
    ticks: 4,
    tickFormat: (value: number) => (Math.abs(value) < 1e4 ? String(value) : COMPACT.format(value)),
  };
}

/** A line from one corner to the other, for what is to be compared with. */
function diagonal(...ends: (readonly [x: number, y: number])[]): Plot.Line {
  return Plot.line(ends, { stroke: "var(--muted)", strokeWidth: 1, strokeDasharray: "4 3" });
}

export function scatterChart(
  { x, y, points }: Scatter,
  names: Record<Point["group"], string>,
): Html {
  const groups = [...new Set(points.map(({ group }) => group))].sort();
  const seriesOf = ({ group }: Point): Series => GROUP_SERIES[group];
  return chart(
    `${y} against ${x}`,
    groups.map((group) => [GROUP_SERIES[group], names[group]]),
    {
      x: { ...axis(x), inset: 5 },
      y: { ...axis(y), inset: 5 },
      color: { type: "identity" },
      marks: [
        Plot.dot(points, {
          x: "x",
          y: "y",
          symbol: (point: Point) => seriesOf(point).symbol,
          stroke: (point: Point) => `var(--${seriesOf(point).tone})`,
          strokeWidth: 1,
          strokeOpacity: 0.75,
        }),
      ],
    },
  );
}

export function followUpChart({ curve, rows, positives }: FollowUp, rowNoun: string): Html {
  const points = [{ size: 0, found: 0, interval: [0, 0] }, ...curve];
  const legend = [
    [SERIES.line, "down the model's list, with the likely range"],
    [SERIES.dashes, "at random"],
  ] as const;
  return chart("How many are found, by how many are followed up", legend, {
    x: { ...axis(`${rowNoun} followed up`), nice: false },
    y: axis("Found"),
    marks: [
      Plot.areaY(points, {
        x: "size",
        y1: ({ interval }) => interval[0],
        y2: ({ interval }) => interval[1],
        fill: "var(--accent)",
        fillOpacity: 0.18,
      }),
      diagonal([0, 0], [rows, positives]),
      Plot.line(points, { x: "size", y: "found", stroke: "var(--accent)", strokeWidth: 2 }),
    ],
  });
}

export function errorChart(
  points: readonly { readonly predicted: number; readonly actual: number }[],
  target: string,
): Html {
  const predictions = points.map(({ predicted }) => predicted);
  const [low, high] = [Math.min(...predictions), Math.max(...predictions)];
  const legend = [
    [SERIES.plain, "one row"],
    [SERIES.dashes, "exactly right"],
  ] as const;
  return chart(`The true ${target} against the predicted`, legend, {
    x: axis("Predicted"),
    y: axis(`True ${target}`),
    marks: [
      dots(points, SERIES.plain, { x: "predicted", y: "actual", r: 2, strokeOpacity: 0.5 }),
      diagonal([low, low], [high, high]),
    ],
  });
}
