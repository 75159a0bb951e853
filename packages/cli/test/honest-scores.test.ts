import { Random } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { csvOf, Workspace } from "./workspace.js";

const cli = new Workspace();
const TRAIN = "train --data - --model forest --set nEstimators=20";

/** Rows whose label has nothing to do with their three numbers. */
function noise(rows: number): (string | number)[][] {
  const random = new Random(1);
  const number = (): string => (100 * random.uniform()).toFixed(3);
  return Array.from({ length: rows }, () => [
    number(),
    number(),
    number(),
    random.uniform() < 0.5 ? "ill" : "well",
  ]);
}

/** Five visits of each of 120 people, whose numbers barely change. */
function visits(column: string): string {
  const people = noise(120);
  return csvOf(`${column},a,b,c,state`, 600, (i) => {
    const [a, ...rest] = people[i % 120];
    return [`P${i % 120}`, Number(a) + i / 4096, ...rest];
  });
}

/** The rule is reversed in the last quarter of the days. */
const DRIFTING = csvOf("day,x,state", 400, (i) => {
  const x = (i * 37) % 101;
  const day = new Date(Date.UTC(2022, 0, 1 + i)).toISOString().slice(0, 10);
  return [day, x, x > 50 === i < 300 ? "up" : "down"];
});

describe.concurrent("noise scores as noise", () => {
  test("where rows were entered twice", async () => {
    const rows = noise(200);
    const result = await cli.json(
      TRAIN,
      csvOf("a,b,c,state", 400, (i) => rows[i % 200]),
    );
    expect(result.accuracy).toBeLessThan(0.65);
  });

  test.each([
    ["an id that repeats", "patient_id", ""],
    ["--groups", "who", "--groups who"],
  ])("with the subjects of %s", async (_, column, flags) => {
    const result = await cli.json(`${TRAIN} --cv 3 ${flags}`, visits(column));
    expect(Math.max(result.accuracy, result.cv.accuracy)).toBeLessThan(0.7);
    expect(result).toMatchObject({ grouped: true, features: ["a", "b", "c"] });
  });

  test("beside a copy of the label, unless --use keeps it", async () => {
    const rows = noise(200);
    const csv = csvOf("flag,a,b,c,state", 200, (i) => [Number(rows[i][3] === "ill"), ...rows[i]]);
    const left = await cli.json(TRAIN, csv);
    expect(left.accuracy).toBeLessThan(0.7);
    expect(left.notes.join()).toMatch(/'flag'.*--use/);
    expect((await cli.json(`${TRAIN} --use flag`, csv)).accuracy).toBe(1);
  });

  test("beside a counter of sorted rows", async () => {
    const rows = noise(150);
    const csv = csvOf("specimen,a,kind", 150, (i) => [
      1001 + i,
      rows[i][0],
      "abc"[Math.floor(i / 50)],
    ]);
    expect((await cli.json(TRAIN, csv)).features).toEqual(["a"]);
  });
});

describe.concurrent("a table that changes over time", () => {
  test("is scored on its latest rows, with both figures", async () => {
    const { accuracy, laterRows, time, notes } = await cli.json(TRAIN, DRIFTING);
    expect([time, accuracy]).toEqual(["day", laterRows.later]);
    expect(laterRows.shuffled).toBeGreaterThan(accuracy + 0.4);
    expect(notes.join()).toMatch(/latest rows by 'day' give .* shuffled rows/);
  });

  test("--time says so outright, to compare too", async () => {
    const trained = await cli.json(`${TRAIN} --time day`, DRIFTING);
    expect([trained.time, trained.testRows]).toEqual(["day", 100]);
    expect(trained.accuracy).toBeLessThan(0.2);
    const text = await cli.output("compare --data - --model tree --time day", DRIFTING);
    expect(text).toMatch(/Folds +5, later rows by day/);
  });
});

test("test says when it is given the training rows", async () => {
  const rows = noise(400);
  const part = (start: number): string => csvOf("a,b,c,state", 200, (i) => rows[start + i]);
  await cli.output(`${TRAIN} --out noise.json`, part(0));
  const warningsOn = async (start: number): Promise<string[]> =>
    (await cli.json("test --load noise.json --data -", part(start))).warnings;
  expect(await warningsOn(0)).toEqual([expect.stringContaining("These are the model's training")]);
  expect(await warningsOn(100)).toEqual([expect.stringMatching(/^About [45]\d% of these/)]);
  expect(await warningsOn(200)).toEqual([]);
});

describe.concurrent("a model gets what it can use", () => {
  test("missing values that tell the label", async () => {
    const csv = csvOf("children,age,policy", 300, (i) => [
      i % 10 < 3 ? "" : i % 3,
      20 + ((i * i) % 47),
      i % 10 < 3 ? "lapses" : "stays",
    ]);
    expect((await cli.json("train --data - --model boosting", csv)).accuracy).toBe(1);
  });

  test("eighty categories, by the position that they have in the file", async () => {
    const rows = noise(1600);
    const csv = csvOf("region,shop,a,delivery", 1600, (i) => [
      "nse"[i % 3],
      i % 80,
      rows[i][0],
      rows[i % 80][3],
    ]);
    const flags = "--set maxIter=10 --set maxDepth=1 --set categoricalFeatures=[1]";
    const { accuracy } = await cli.json(`train --data - --model boosting ${flags}`, csv);
    expect(accuracy).toBeGreaterThan(0.95);
  });

  test("numbers beside a date, in naive Bayes", async () => {
    const rows = noise(300);
    const csv = csvOf("x,when,y", 300, (i) => [
      Number(rows[i][0]) / 100,
      new Date(Date.UTC(2021, 0, 9 * Number(rows[i][1]))).toISOString().slice(0, 10),
      Number(rows[i][0]) > 50 ? "yes" : "no",
    ]);
    expect((await cli.json("train --data - --model bayes", csv)).accuracy).toBeGreaterThan(0.9);
  });
});
