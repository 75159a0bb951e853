// `npm run bench -- auto [contender or table…]`: the automatic model beside its peers, on real tables.

import { figure, geometricMean, header, line, time } from "./markdown.js";
import { findAutoGluon, Python } from "./peers.js";
import { realTables } from "./tables.js";
import type { AutoResult, TableRequest, TableResult } from "./work.js";

const PEERS = ["LightGBM", "CatBoost", "AutoGluon", "AutoGluon-best"];

/** Each effort's peer, and the most that its loss and its time should be as shares of that peer's. */
const EFFORTS: Record<string, { peer: string; loss: number; seconds: number }> = {
  quick: { peer: "CatBoost", loss: 1, seconds: 1 / 10 },
  standard: { peer: "AutoGluon", loss: 0.95, seconds: 1 / 10 },
  best: { peer: "AutoGluon-best", loss: 0.98, seconds: 1 / 3 },
};

/** A 95% interval reaches this many standard errors either way. */
const REACH = 1.96;

type Results = Record<string, TableResult | AutoResult>;

/** Whether the estimate and the test part's loss differ by less than their joint uncertainty. */
function agrees({ loss, lossError, estimate: { score, low, high } }: AutoResult): boolean {
  return (
    Math.abs(loss - score) <=
    Math.hypot(REACH * lossError, loss > score ? high - score : score - low)
  );
}

function ratioLines(effort: string, tables: readonly Results[]): string[] {
  const target = EFFORTS[effort];
  return PEERS.filter((peer) => peer in tables[0]).map((peer) => {
    const [losses, times] = (["loss", "seconds"] as const).map((key) =>
      tables.map((results) => results[effort][key] / results[peer][key]),
    );
    const [loss, seconds] = [losses, times].map(geometricMean);
    const verdict = (value: number, most: number): string =>
      peer === target.peer ? `${figure(most)}${value > most ? ", missed" : ""}` : "";
    return line(
      effort,
      peer,
      figure(loss),
      verdict(loss, target.loss),
      figure(Math.max(...losses)),
      figure(seconds),
      verdict(seconds, target.seconds),
    );
  });
}

function modelLine(effort: string, tables: readonly Results[]): string {
  const own = tables.map((results) => results[effort] as AutoResult);
  return line(
    effort,
    `${own.filter(agrees).length} of ${own.length}`,
    `${figure(Math.max(...own.map(({ savedBytes }) => savedBytes)) / 1e6)} MB`,
    time(Math.max(...own.map(({ rowSeconds }) => rowSeconds))),
  );
}

/** Those of some names that were asked for, or all if none was. */
function chosen(names: readonly string[], filters: readonly string[]): string[] {
  const asked = names.filter((name) => filters.includes(name.toLowerCase()));
  return asked.length > 0 ? asked : [...names];
}

export async function runRealTables(
  filters: readonly string[],
  fitOurs: (request: TableRequest) => AutoResult,
): Promise<void> {
  if (!process.env.SEPAL_DATA) throw new Error("The real tables need SEPAL_DATA.");
  const index = await realTables();
  const names = chosen(
    index.map(({ name }) => name),
    filters,
  );
  const contenders = chosen([...Object.keys(EFFORTS), ...PEERS], filters);
  const pythons = new Map<boolean, Python>();
  const fit = (request: TableRequest): AutoResult | Promise<TableResult> => {
    if (request.contender in EFFORTS) return fitOurs(request);
    const isAutoGluon = request.contender.startsWith("AutoGluon");
    if (!pythons.has(isAutoGluon))
      pythons.set(isAutoGluon, new Python(isAutoGluon ? findAutoGluon() : undefined));
    return (pythons.get(isAutoGluon) as Python).fitTable(request);
  };

  console.log(header("table", ...contenders));
  const tables: Results[] = [];
  for (const { name, ...table } of index.filter(({ name }) => names.includes(name))) {
    const results: Results = {};
    for (const contender of contenders) {
      results[contender] = await fit({ contender, ...table });
    }
    tables.push(results);
    console.log(
      line(
        name,
        ...Object.values(results).map(
          ({ loss, seconds }) => `${figure(loss, 4)} in ${time(seconds)}`,
        ),
      ),
    );
  }
  for (const python of pythons.values()) python.close();

  const efforts = contenders.filter((contender) => contender in EFFORTS);
  console.log(header("effort", "peer", "loss", "target", "on the worst table", "time", "target"));
  for (const text of efforts.flatMap((effort) => ratioLines(effort, tables))) console.log(text);
  console.log(
    header(
      "effort",
      "estimate agrees with the test part",
      "largest saved model",
      "slowest single row",
    ),
  );
  for (const effort of efforts) console.log(modelLine(effort, tables));
}
