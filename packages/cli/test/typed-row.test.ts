import { readTable } from "@sepal/datasets";
import { fromRecipe, recipeFor, toProblem } from "@sepal/eval";
import { loadModel, type Predictor, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { readModelRows } from "../src/input/model-rows.js";
import { readTypedRow } from "../src/input/typed-row.js";

const ROWS = 60;
const NAMES = ["price", "weight", "joined", "code", "member", "temperature"];

const two = (value: number): string => String(value).padStart(2, "0");

/** The ways that a table is written. Each leaves some cells that are ambiguous on their own. */
const notations = fc.record({
  thousands: fc.constantFrom(".", ",", ""),
  unit: fc.constantFrom("", " kg", "%"),
  date: fc.constantFrom(
    (day: number, month: number) => `${two(day)}/${two(month)}/2023`,
    (day: number, month: number) => `${two(month)}/${two(day)}/2023`,
    (day: number, month: number) => `2023-${two(month)}-${two(day)}`,
  ),
  codes: fc.constantFrom(["01", "1", "x"], ["0", "1", "3+"], ["EU", "NA", "APAC"]),
  truths: fc.constantFrom(["Yes", "No"], ["true", "false"], ["1", "0"]),
  marker: fc.constantFrom("", "NA", "-999"),
});

test("a typed row gets the answer that it had in the training file, as does a file of it alone", () =>
  fc.assert(
    fc.asyncProperty(notations, fc.nat(ROWS - 1), async (notation, picked) => {
      const { thousands, unit, date, codes, truths, marker } = notation;
      const rows = Array.from({ length: ROWS }, (_, i) => [
        String(20_500 + ((i * 37) % 61) * 25_000).replace(/\B(?=(\d{3})+$)/g, thousands),
        `${2 + ((i * 11) % 17)}${unit}`,
        date(1 + ((i * 5) % 27), 1 + (i % 12)),
        codes[i % 3],
        truths[(i >> 1) % 2],
        i % 5 === 0 ? marker : String(((i * 7) % 23) - 9),
      ]);
      const fileOf = (lines: string[][]): Uint8Array =>
        Buffer.from(lines.map((cells) => cells.join("\t")).join("\n"));
      const labelled = rows.map((cells, i) => [...cells, (i * i) % 7 < 2 ? "a" : "b"]);
      const table = await readTable(fileOf([[...NAMES, "y"], ...labelled]), {
        missing: marker === "-999" ? [marker] : [],
      });
      const { X, y } = toProblem(table, { use: NAMES });
      // A linear model shows any difference in any cell.
      const estimator = fromRecipe(recipeFor("logisticRegression", "classification"));
      const model = loadModel(saveModel<Predictor>(estimator.fit(X, y)) as string);
      const expected = model.predictProba(table.take([picked])).toArray();

      const cells = rows[picked];
      const pairs = NAMES.map((name, j) => `${name.toUpperCase()}=${cells[j]}`).reverse();
      for (const values of [cells, [cells.join(";")], pairs]) {
        const row = await readTypedRow(model, values, {});
        expect(model.predictProba(row).toArray()).toEqual(expected);
      }
      const alone = await readModelRows(fileOf([NAMES, cells]), { model }, {}, []);
      expect(model.predictProba(alone.X).toArray()).toEqual(expected);
    }),
    { numRuns: 60 },
  ));
