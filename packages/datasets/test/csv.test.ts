import { createRequire } from "node:module";
import { Readable } from "node:stream";
import { readTable } from "@sepal/datasets/node";
import { describe, expect, test } from "vitest";
import { dataTest, fc } from "../../../testing/index.js";
import { grid, read, repeat } from "./reading.js";

const CLEAN = "size,tone,n\n1.5,red,1\n2.5,blue,2\n3.5,red,3\n";
const ROWS = [
  [1.5, "red", 1],
  [2.5, "blue", 2],
  [3.5, "red", 3],
];
const BODY = CLEAN.slice(CLEAN.indexOf("\n") + 1);

test.each(
  Object.entries({
    tabs: CLEAN.replaceAll(",", "\t"),
    bars: CLEAN.replaceAll(",", " | "),
    "runs of spaces": CLEAN.replaceAll(",", "   ").replaceAll("\n", " \n "),
    "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replaceAll(".", ","),
    "a sep= line": `sep=:\n${CLEAN.replaceAll(",", ":")}`,
    "mixed line ends": CLEAN.replace("\n", "\r\n").replace("1\n", "1\r").trimEnd(),
    "a byte-order mark": `\ufeff${CLEAN}`,
    "quotes and spaces": CLEAN.replace(/[^,\n]+/g, ' " $& " '),
    "single quotes": CLEAN.replace(/[^,\n]+/g, "'$&'"),
    "empty rows": `\n,,\n${CLEAN.replaceAll("\n", "\n \n,,\n")}`,
    "empty columns": CLEAN.replace(/.+/g, ",$&,,"),
    "commas after the data only": `size,tone,n\n${BODY.replaceAll("\n", ",\n")}`,
    "a title": `Survey, 2024\nExported by: us\n\n${CLEAN}`,
    "a padded title": `Survey,,\n${CLEAN}`,
    comments: `# made today\n${CLEAN.replace("2.5", "# aside, with, many, commas\n2.5")}`,
    "NumPy's header": `# ${CLEAN}`,
    "a rule under the header": CLEAN.replace("\n", "\n----,----,-\n"),
    "notes below": `${CLEAN}\nSource: a survey\n(3 rows),,\n`,
    "a Markdown fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    "a repeat of its header": CLEAN.replace("3.5", "size,tone,n\n3.5"),
    "R's row names": '"size" "tone" "n"\n"1" 1.5 "red" 1\n"2" 2.5 "blue" 2\n"3" 3.5 "red" 3\n',
    "row numbers": ",size,tone,n\n0,1.5,red,1\n1,2.5,blue,2\n2,3.5,red,3\n",
  }),
)("a file with %s reads as the clean one", async (_, text) => {
  const table = await read(text);
  expect([grid(table), table.hasHeader]).toEqual([[["size", "tone", "n"], ...ROWS], true]);
});

describe("the header", () => {
  test.each([BODY, `Survey\n${BODY}`, `Survey,,\n,,\n${BODY}`])("%j has none", async (text) => {
    const table = await read(text);
    expect(grid(table)).toEqual([["column1", "column2", "column3"], ...ROWS]);
    expect([table.hasHeader, table.drop("column1").hasHeader]).toEqual([false, false]);
    expect(table.warnings.at(-1)).toContain("seems to have no header");
  });

  test.each([
    ["name,city\nAda,Rome\nBo,Oslo\n", ["name", "city"], 2],
    ["x,s,n\nx,y,n\nb,s,w\n", ["column1", "column2", "column3"], 3],
    ["0,1,label\n0.5,1.5,a\n", ["0", "1", "label"], 1],
    ["land,2019,2020\nPeru,5,6\n", ["land", "2019", "2020"], 1],
    ["1,2,3\n4,5,6\n", ["column1", "column2", "column3"], 2],
    ["5.1,,0.2\n", ["column1", "column2", "column3"], 1],
    ["A,x;y,1\nB,p;q,2\n", ["column1", "column2", "column3"], 2],
    ["a,b\n", ["a", "b"], 0],
    [",a,,column3\nx,1,2,3\n", ["column1", "a", "column3_", "column3"], 1],
    ["full name\nAda Lovelace\nBo Li\n", ["full name"], 2],
    ['x\n1\n""\n\n2\n', ["x"], 3],
    ["colour,n\n#ff0000,1\n#00ff00,2\n", ["colour", "n"], 2],
    ["name,a,b\nAda,1,2\nBo,,\n", ["name", "a", "b"], 2],
  ])("%j has the columns %j", async (text, names, rowCount) => {
    expect(await read(text)).toMatchObject({ columnNames: names, rowCount });
  });

  test("the options say where it is", async () => {
    expect(grid(await read(`1,2,3\n\n${CLEAN}`, { header: 3 })).slice(1)).toEqual(ROWS);
    expect((await read(CLEAN, { header: false })).rowCount).toBe(4);
    expect((await read("1,2\n3,4\n", { header: true })).columnNames).toEqual(["1", "2"]);
  });

  test("declared kinds tell a lone row of text from a header", async () => {
    const kinds = { tone: "string", shape: "string" } as const;
    expect((await read("red,round\n", { kinds })).rowCount).toBe(1);
    expect((await read("Shape,Tone\n", { kinds })).rowCount).toBe(0);
  });

  test("cells under no name are kept, with a warning", async () => {
    const { warnings } = await read("a,b,,\n1,2,,\n3,4,5,\n");
    expect(warnings).toEqual([
      "Some cells lie under no name in the header. They are in 'column3'.",
    ]);
  });

  test("what was left out is in the warnings", async () => {
    const { warnings } = await read(`Survey\nname,n,m\nAda,1,2\nTotal,1,2\n\nThe end\n`);
    expect(warnings).toEqual([
      "The table starts in line 2. The title above it is left out: 'Survey' in line 1.",
      "Comments, notes and repeats of the header are left out, in line 6.",
      "The last row is named 'Total'. It is kept, but may be a sum of the others.",
    ]);
  });
});

test.each([
  ["", "The file is empty."],
  [" \n,,\n", "The file is empty: it has no rows."],
  [
    "a,b,c\n1,2,3\n4,5\n",
    "There are 2 cells in line 3, but the header has 3, so column 'c' has none. Add the missing cells. Set the `skipLines` option to 3",
  ],
  [
    'a,b\n"x\ny",1\nz,2,3\n',
    "There are 3 cells in line 4, but the header has 2, so the cell in column 3 belongs to none.",
  ],
  ["a,b\nx,1\ny\n", "There is 1 cell in line 3"],
  ["a,b\n1,2\nsubtotal\n3,4\n", "There is 1 cell in line 3"],
  [
    "a,b, a\n1,2,3\n",
    "The header in line 1 has the duplicate name 'a', for columns 1 and 3. Rename one. If this is not the header, give its line in the `header` option",
  ],
  ['a,b\n1,"x\n2,y\n', "The quote that opens column 2 in line 2 is never closed."],
  [
    'a,b\n1,"x\n2,"y"\n',
    "The quote that opens column 2 in line 2 does not close at the end of a cell.",
  ],
  ["a,b\ncm,kg\n1,2\n3,4\n", "Neither line 1 nor line 2 looks like data. Set the `header` option"],
  ["a,,,\nb,1,2,3\n", "It is unclear whether line 1 names the columns or is data."],
  ["a,1,2\n5,3,4\n", "It is unclear whether line 1 names the columns or is data."],
  [
    "x\n1,5\n2,5\n",
    "Set the `delimiter` option to a character that the file lacks if it has one column.",
  ],
  ["<!DOCTYPE html>", "The file is a web page or XML, not a table."],
])("%j is refused", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("the options that the messages name settle them", async () => {
  expect((await read("a,b,c\n1,2,3\n4,5\n", { skipLines: [3] })).rowCount).toBe(1);
  expect((await read('a,b\n1,"x\n', { quote: false })).column("b")).toEqual(['"x']);
  expect((await read("x\n1,5\n2,5\n", { delimiter: ";" })).column("x")).toEqual([1.5, 2.5]);
  expect((await read("a,b\ncm,kg\n1,2\n3,4\n", { skipLines: [2] })).column("a")).toEqual([1, 3]);
});

test("only the listed columns are read, so that faults in the others do not matter", async () => {
  const text = ",a,d,d\nx,1,01/02/2024,01/02/2024\n";
  expect(grid(await read(text, { columns: ["A", "column1"] }))).toEqual([
    ["column1", "a"],
    ["x", 1],
  ]);
});

test("text is UTF-8 unless the encoding is given", async () => {
  for (const encoding of ["latin1", "utf-16le"] as const) {
    const bytes = Buffer.from("a,b\n1,é\n", encoding);
    await expect(read(bytes)).rejects.toThrow("not UTF-8 text. Set the `encoding` option");
    expect((await read(bytes, { encoding })).column("b")).toEqual(["é"]);
  }
  await expect(read(CLEAN, { encoding: "ansi" })).rejects.toThrow("must be an encoding such as");
});

test("a quote left open in a long file is refused at the limit of a row", async () => {
  await expect(read(`a,b\n1,"${"x".repeat(34e6)}`, { delimiter: "," })).rejects.toThrow(
    "The row that starts in line 2 is longer than the limit",
  );
});

test("too many columns are refused", async () => {
  await expect(read(repeat("1", 100_001).join())).rejects.toThrow("the limit is 100,000");
});

test("cells are split as papaparse splits them, wherever the chunks end", async () => {
  const papa = createRequire(import.meta.url)("papaparse");
  const cell = fc.string({ unit: fc.constantFrom(...'aé😀 ,;\t"\n') }).map((text) => `x${text}x`);
  const file = fc.record({
    rows: fc.array(fc.tuple(cell, cell, cell), { minLength: 1 }),
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    quotes: fc.boolean(),
    size: fc.integer({ min: 1, max: 9 }),
  });
  await fc.assert(
    fc.asyncProperty(file, async ({ rows, size, ...dialect }) => {
      const text = papa.unparse([["a", "b", "c"], ...rows], dialect);
      const bytes = Buffer.from(text);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      const table = await readTable(Readable.from(chunks), { header: true });
      expect(grid(table)).toEqual(papa.parse(text, dialect).data);
    }),
  );
});

test("any text gives a table or a SepalError", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1.,,;\t \"'\n\n\r#-%"), size: "medium" });
  await fc.assert(
    fc.asyncProperty(text, async (csv) => {
      const outcome = await read(csv).then(
        () => "Table",
        (error) => error.name,
      );
      expect(["Table", "SepalError"]).toContain(outcome);
    }),
    { numRuns: 1000 },
  );
});

dataTest("public files have their known shapes", async (pathOf) => {
  const shapes = {
    "iris-kaggle.csv": [150, "nnnnns"],
    "iris-r.csv": [150, "nnnns"],
    "iris-title-row.csv": [150, "nnnnns"],
    "iris-uci.data": [150, "nnnns"],
    "iris-weka.arff": [150, "nnnns"],
    "penguins.csv": [344, "ssnnnnsn"],
    "titanic.csv": [891, "nnnssnnnsnss"],
  };
  for (const [file, shape] of Object.entries(shapes)) {
    const { rowCount, columns } = await readTable(pathOf(file));
    expect([rowCount, columns.map(({ kind }) => kind[0]).join("")], file).toEqual(shape);
  }
});
