// Every chart is drawn at the width of a phone, so that its text never shrinks. A wider page sets
// two side by side. Colours are the style sheet's, and each series has a shape of its own as well.
import * as Plot from "@observablehq/plot";
import { printable } from "@sepal/linalg";
import { parseHTML } from "linkedom";
import type { Control, Counts, Honest, Point, Scatter } from "../report.js";
import { clipped } from "../wording/format.js";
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
  plain: { tone: "muted", symbol: "circle", isFilled: false, glyph: "○" },
  struck: { tone: "ink", symbol: "times", isFilled: false, glyph: "×" },
} as const satisfies Record<string, Series>;

const GROUP_SERIES: Record<Point["group"], Series> = {
  negative: SERIES.plain,
  unlabelled: SERIES.secondOpen,
  positive: SERIES.accent,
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
    marginLeft: 44,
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

export function scatterChart(
  { x, y, points }: Scatter,
  names: Record<Point["group"], string>,
): Html {
  const groups = [...new Set(points.map(({ group }) => group))];
  const axis = (name: string): Plot.ScaleOptions => ({
    label: clipped(printable(name)),
    nice: true,
    ticks: 4,
    inset: 5,
    tickFormat: (value: number) => (Math.abs(value) < 1e4 ? String(value) : COMPACT.format(value)),
  });
  return chart(
    `${y} against ${x}`,
    groups.map((group) => [GROUP_SERIES[group], names[group]]),
    {
      x: axis(x),
      y: axis(y),
      marks: groups.map((group) =>
        dots(
          points.filter((point) => point.group === group),
          GROUP_SERIES[group],
          { x: "x", y: "y", r: group === "removed" ? 5 : 3, opacity: 0.8 },
        ),
      ),
    },
  );
}

/** `marked` are the honest estimate, then any earlier model, then the baseline. */
export function curveChart(
  curve: Honest["curve"],
  marked: readonly { name: string; estimate: Counts }[],
): Html {
  const seriesAt = (at: number): Series =>
    at === 0 ? SERIES.accent : at < marked.length - 1 ? SERIES.second : SERIES.plain;
  const position = { x: "recall", y: "precision" };
  return chart(
    "Precision against recall, as the threshold falls",
    marked.map(({ name }, at) => [seriesAt(at), name]),
    {
      x: { ...SHARE, label: "Recall" },
      y: { ...SHARE, label: "Precision" },
      marks: [
        Plot.ruleY([marked.at(-1)?.estimate.precision], {
          stroke: "var(--muted)",
          strokeDasharray: "3 3",
        }),
        Plot.line([{ ...curve[0], recall: 0 }, ...curve], {
          ...position,
          curve: "step-before",
          stroke: "var(--accent)",
        }),
        ...marked.map(({ estimate }, at) =>
          dots([estimate], seriesAt(at), { ...position, r: 5.5 }),
        ),
      ],
    },
  );
}

export function controlChart({ real, shuffled }: Control): Html {
  const legend = [
    [SERIES.accent, "true labels"],
    [SERIES.plain, "one shuffle"],
  ] as const;
  return chart("ROC AUC with true and with shuffled labels", legend, {
    height: 130,
    marginTop: 8,
    marginLeft: 18,
    x: { ...SHARE, label: "ROC AUC", grid: true },
    y: { grid: false, axis: null, inset: 8 },
    marks: [
      Plot.ruleX([0.5], { stroke: "var(--muted)", strokeDasharray: "3 3" }),
      dots(shuffled, SERIES.plain, { x: Plot.identity, y: Plot.indexOf, r: 3 }),
      dots([real], SERIES.accent, { x: Plot.identity, r: 6 }),
    ],
  });
}
