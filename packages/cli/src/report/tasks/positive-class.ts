// What both tasks of classes say about finding the positive one.
import { aside, type Block, drawn, figure, lead, pair, table } from "../blocks.js";
import type { Cost, FollowUp } from "../figures.js";
import { capital, cellText, chance, counted, percent, span, whole } from "../format.js";
import { followUpChart } from "../page/charts.js";
import type { About, Report } from "../report.js";
import type { Words } from "./report-task.js";

/** The advice follows up no more rows than this many times the positives. */
const ADVISED_SIZE = 1.25;

export function classWords({ positiveNoun, target, positive }: About): Words {
  return {
    meanLabel: `the share of ${positiveNoun[1]}`,
    answer: "the chance",
    score: `Chance of ${target} = ${cellText(positive)}`,
    error: "Wrong answers",
    formatMean: percent,
    formatScore: chance,
  };
}

function money(value: number): string {
  return Math.abs(value) < 100 ? cellText(value) : whole(value);
}

function roughly(value: number): string {
  return money(Number(value.toPrecision(3)));
}

function costAdvice({ about }: Report, { rows, positives }: FollowUp, cost: Cost): Block {
  const { miss, falseAlarm, threshold, saving } = cost;
  const [missed, falseAlarms] = [cost.missed, cost.falseAlarms].map(Math.round);
  const choices = [
    ["Follow the model", missed, falseAlarms],
    ["Follow up none", positives, 0],
    ["Follow up all", 0, rows - positives],
  ] as const;
  const [own, none, all] = choices.map(([, misses, alarms]) => misses * miss + alarms * falseAlarm);
  const rival = `following up ${all < none ? "all" : "none"}`;
  const saved = Math.min(none, all) - own;
  const rule = `Follow up every ${about.rowNoun[0]} whose chance is ${percent(threshold)} or more`;
  return [
    lead(
      saved > 0
        ? `${rule}. On ${counted(rows, about.rowNoun)} like these, that saves about ${roughly(saved)} (likely ${span(saving.interval, roughly)}) against ${rival}.`
        : `At these costs the model saves nothing: ${rival} is as cheap.`,
    ),
    table({
      header: ["", "Followed up", "Missed", "False alarms", "Cost"],
      rows: choices.map(([title, misses, alarms], at) => [
        title,
        ...[positives - misses + alarms, misses, alarms].map(whole),
        money([own, none, all][at]),
      ]),
    }),
    aside(`A miss is taken to cost ${money(miss)}, and a false alarm ${money(falseAlarm)}.`),
  ];
}

/** "Follow up N and you find about M", at a round size. */
export function followUpAdvice(report: Report): Block {
  const { about } = report;
  const followUp = report.followUp as FollowUp;
  const { rows, positives, steps, cost } = followUp;
  const atRandom = (size: number): string => whole((size * positives) / rows);
  const { size, found, interval } =
    steps.findLast((step) => step.size <= ADVISED_SIZE * positives) ?? steps[0];
  const sentence = `Follow up the top ${whole(size)} of the ${counted(rows, about.rowNoun)} and you find about ${whole(found)} of the ${counted(positives, about.positiveNoun)} (likely ${span(interval, whole)}). As many picked at random would hold about ${atRandom(size)}.`;
  return [
    cost ? [costAdvice(report, followUp, cost), sentence] : lead(sentence),
    report.honest.isOrderOnly &&
      aside(
        "The list averages many models, so its figures differ a little from the one model's above.",
      ),
    pair(
      figure(
        "The further down the list, the more you find.",
        "Stop where it flattens, or where your time runs out.",
        drawn(() => followUpChart(followUp, capital(about.rowNoun[1]))),
      ),
      table({
        header: ["Follow up the top", "You find about", "Likely range", "At random"],
        rows: steps.map((step) => [
          whole(step.size),
          whole(step.found),
          span(step.interval, whole),
          atRandom(step.size),
        ]),
      }),
    ),
  ];
}
