// Which rows?
import { aside, type Block, caution, drawn, lead, table } from "../blocks.js";
import { capital, cellText, clipped, counted, listed, span, whole } from "../format.js";
import { type Html, html } from "../page/html.js";
import type { Driver, ExplainedRow, Report } from "../report.js";
import { taskOf } from "../tasks/index.js";

/** The style sheet shows as many until the rest are asked for. */
const FIRST_ROWS = 10;
/** Room for any name, but not for free text that happens to differ in every row. */
const LONGEST_ID = 100;

function reason({ feature, value, typical, effect }: Driver): Html {
  const usual = value === typical ? "as is typical" : `typical: ${cellText(typical)}`;
  return html`<p>${effect > 0 ? "▲" : "▼"} ${clipped(feature)}: <b>${cellText(value)}</b>${typical !== null && html` <i>(${usual})</i>`}`;
}

/** The header, and each row's cells but for its name and its reasons. */
function columnsOf({ about, honest }: Report): {
  header: string[];
  cellsOf(row: ExplainedRow): string[];
} {
  const { score: title, formatScore } = taskOf(about).words(about);
  return {
    header: [
      "Rank",
      "Name",
      honest.isOrderOnly ? "Score, of 100" : title,
      honest.isOrderOnly ? capital(about.positiveNoun[0]) : `${about.target}, in fact`,
    ],
    cellsOf: ({ score, label }) => [
      honest.isOrderOnly ? whole(100 * score) : formatScore(score),
      label === null ? "not known" : cellText(label),
    ],
  };
}

/** End tags that HTML implies are left out, since they would be a fifth of the file. */
function listHtml(report: Report): Html {
  const {
    ranking: { rows },
    about,
  } = report;
  const { header, cellsOf } = columnsOf(report);
  const short =
    about.positive === null ? "Predicted" : report.honest.isOrderOnly ? "Score" : "Chance";
  const line = (row: ExplainedRow): Html => {
    const [score, label] = cellsOf(row);
    const answer =
      about.task === "manyClasses" && html`<small>its answer: ${cellText(row.predicted)}</small>`;
    return html`<tr><td>${whole(row.rank)}${!!row.ranks && html`<small>${span(row.ranks, whole)}</small>`}<th>${clipped(row.id, LONGEST_ID)}<td>${score}${answer}<td>${row.label !== null && row.label === about.positive ? html`<b class="accent">${label}</b>` : label}<td>${row.drivers.map(reason)}\n`;
  };
  return html`<p class="controls" hidden><input id="search" type="search" aria-label="Search by name" placeholder="Search by name"><span id="matches" role="status"></span></p>
<div>${rows.length > FIRST_ROWS && html`<input id="all" type="checkbox"> <label class="more" for="all">Show all ${whole(rows.length)}, and not just the first ${FIRST_ROWS}</label>`}
<table class="ranking" style="--score:'${short}: '"><thead><tr>${[...header, "Main reasons"].map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>`;
}

function firstRows(report: Report): Block {
  const { header, cellsOf } = columnsOf(report);
  const rows = report.ranking.rows
    .slice(0, FIRST_ROWS)
    .map((row) => [
      { text: whole(row.rank), note: row.ranks && span(row.ranks, whole) },
      clipped(row.id),
      ...cellsOf(row),
      listed(
        row.drivers
          .slice(0, 2)
          .map(({ feature, effect }) => `${effect > 0 ? "▲" : "▼"} ${feature}`),
      ),
    ]);
  return table({ header: [...header, "Main reasons"], rows });
}

export function rows(report: Report): Block {
  const { ranking, about, saved } = report;
  const { total, draws } = ranking;
  const part = ranking.rows.length < total ? `The top ${whole(ranking.rows.length)} of the` : "All";
  const order =
    about.positive === null
      ? `the highest predicted ${about.target} first`
      : `those most like the ${saved ? "" : "known "}${about.positiveNoun[1]} first`;
  const notes = [
    !saved && `Each ${about.rowNoun[0]} was scored by a model that had not seen it.`,
    "▲ raised the score and ▼ lowered it.",
    draws > 1 &&
      `Scores are averaged over ${draws} ways of dividing the table. Under each rank is the range that nine in ten of those gave. A difference within it means little.`,
    !about.rankingCaution &&
      `A score is an estimate from similar ${about.rowNoun[1]}, not a finding about this one.`,
  ];
  return [
    lead(`${part} ${counted(total, about.rowNoun)}, with ${order}.`),
    about.rankingCaution && caution(about.rankingCaution),
    aside(notes.filter(Boolean).join(" ")),
    drawn(() => listHtml(report), firstRows(report)),
  ];
}
