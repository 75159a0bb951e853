// The report, in the order that a reader asks.
import type { Analysis } from "../analysis/analyse.js";
import type { Section } from "../blocks.js";
import { taskOf } from "../tasks/index.js";
import { answer } from "./answer.js";
import { method } from "./method.js";
import { reliance } from "./reliance.js";
import { rows } from "./rows.js";
import { trust } from "./trust.js";

export const FICTION = "This is a fictional firm. Its people and all its figures are invented.";

export function sectionsOf({ report, supplement }: Analysis): Section[] {
  return [
    { id: "answer", title: "How good is it?", body: answer(report) },
    { id: "advice", title: "What should I do?", body: taskOf(report.about).advice(report) },
    { id: "drivers", title: "What drives it?", body: reliance(report) },
    { id: "trust", title: "Can I trust it?", body: trust(report) },
    { id: "ranking", title: report.about.rankingTitle, body: rows(report) },
    ...(supplement ? [supplement.section(report)] : []),
    { id: "method", title: "Method", body: method(report) },
  ];
}
