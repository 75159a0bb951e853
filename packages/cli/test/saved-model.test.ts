import { beforeAll, describe, expect, test } from "vitest";
import type { Json } from "../../../testing/index.js";
import { csvOf, fruit, Workspace } from "./workspace.js";

const cli = new Workspace({ "fruit.csv": fruit() });
const PREDICT = "predict --load fruit.json";

async function labels(args: string | string[], input?: string): Promise<unknown[]> {
  return (await cli.json(args, input)).map(({ label }: Json) => label);
}

async function save(name: string, csv: string, flags = ""): Promise<void> {
  await cli.output(`train --data - --model tree --out ${name} ${flags}`, csv);
}

beforeAll(() => save("fruit.json", fruit()));

describe.concurrent("predict", () => {
  test("needs no column that was empty in training, and ignores what a new file has there", async () => {
    await save("sparse.json", `notes${fruit().trimEnd().replace(/^/gm, ",")}`);
    for (const csv of [
      "weight,colour,chill\n950,yellow,3",
      "notes,weight,colour,chill\nripe,950,yellow,3",
    ]) {
      expect(await labels("predict --load sparse.json", csv)).toEqual(["melon"]);
    }
  });

  test.each([
    ["in order, with a negative number", "950 yellow -3", "melon"],
    ["with the commas of a pasted row", "950, yellow, 3", "melon"],
    ["pasted, with a minus in front", "-120,red,3", "apple"],
    ["with a missing value", "120 red NA", "apple"],
    ["by name, in any order and case", "COLOUR=Yellow weight=120", "lemon"],
  ])("takes values %s", async (_, values, label) => {
    expect(await labels(`${PREDICT} ${values}`)).toEqual([label]);
  });

  test.each([
    ["1 2", "The model takes 3 values, not 2: weight, colour, chill"],
    ["heavy red 1", "Column 'weight' has 'heavy' in record 1, where a number is expected"],
    ["inf red 1", "Column 'weight' has Infinity"],
    ["--data fruit.csv --keep shop", "The file has no column 'shop'"],
    ["wait=1", "There is no column 'wait'"],
    ["weight=1 red", "The value 'red' has no name"],
    ["1 red 2 --data fruit.csv", "Give values or --data, not both"],
    ["", "There is no input"],
    ["1 red 2 --out -", "--out takes a file's name"],
    ["--data fruit.csv --out fruit.json", "it is the input"],
  ])("refuses '%s'", async (args, message) => {
    expect(await cli.refusal(`${PREDICT} ${args}`)).toContain(message);
  });

  test.each([
    ["by loose name", " Chill ;COLOUR;Weight\n;red;120,5\n2;Yellow;950\n"],
    ["without a header", "120,red,\n950,yellow,2\n"],
    ["without a header, beside other text", "120,red,1,Kent\n950,yellow,2,Fife\n"],
    ["without a header, beside labels", "apple,120,red,1\nmelon,950,yellow,2\n"],
    ["as JSON", '[{"weight":120,"colour":"red","chill":1},{"weight":950,"colour":"yellow"}]'],
  ])("finds its columns %s", async (_, input) => {
    expect(await labels(PREDICT, input)).toEqual(["apple", "melon"]);
  });

  test("does not read the columns that it has no use for", async () => {
    const rows = [...Array(40).fill("1,2,120,red,1"), "oops,2,120,red,1"];
    const csv = `size,size,weight,colour,chill\n${rows.join("\n")}`;
    expect(await labels(PREDICT, csv)).toEqual(Array(41).fill("apple"));
  });

  test("takes a new category, and names it", async () => {
    const csv = "weight,colour,chill\n150,RED,1\n150,rde,1\n150,,1\n";
    const { status, stderr } = await cli.run(PREDICT, csv);
    expect(status).toBe(0);
    expect(stderr).toMatch(/^In 1 row, 'colour' is a text .* no category: 'rde'\.\n$/);
  });

  test("names a column that is missing", async () => {
    expect(await cli.refusal(PREDICT, "weight,chill\n1,2\n")).toContain("needs: 'colour'");
  });

  test("reads a column of codes as the text that it was in training", async () => {
    await save("codes.json", `code,size,kind\n${"01,1,a\n1,1,b\nx,1,c\n".repeat(8)}`, "--use code");
    expect(await labels("predict --load codes.json", "code,size\n1,1\n")).toEqual(["b"]);
    expect(await labels("predict --load codes.json", "1,1\n01,1\n")).toEqual(["b", "a"]);
    expect(await labels("predict --load codes.json 01 1")).toEqual(["a"]);
  });

  test("a model that learnt from no names takes columns by position", async () => {
    await save("bare.json", "1,5,a\n9,5,b\n".repeat(4));
    expect(await labels("predict --load bare.json", "9,1\n1,9\n")).toEqual(["b", "a"]);
    const { stdout, stderr } = await cli.run("predict --load bare.json", "size,age\n9,1\n");
    expect(stdout).toContain("\nb,");
    expect(stderr).toContain("Columns are taken in the model's order");
  });

  test("x0 and x1 are names too, where the file has them", async () => {
    await save("x.json", `x0,x1,y\n${"1,5,a\n9,5,b\n".repeat(4)}`);
    expect(await labels("predict --load x.json", "X1,X0\n1,9\n")).toEqual(["b"]);
  });

  test("keeps the order of many rows, beside a kept column", async () => {
    cli.write("many.csv", fruit(25_000));
    await cli.output(`${PREDICT} --data many.csv --keep id --keep kind --out out.csv`);
    const [header, ...lines] = cli.read("out.csv").trimEnd().split("\n");
    expect(header).toBe("id,kind,label,p(apple),p(lemon),p(melon)");
    expect(lines).toHaveLength(25_000);
    const isRight = (line: string, row: number): boolean => {
      const [id, kind, label] = line.split(",");
      return id === String(row + 1) && kind === label;
    };
    expect(lines.every(isRight)).toBe(true);
  });

  test("keeps an id as it was typed", async () => {
    const ids = ["NA", "007", "null", "1.50"];
    const csv = csvOf("id,weight,colour,chill", 4, (row) => [ids[row], 120, "red", "NA"]);
    const rows = await cli.json(`${PREDICT} --keep id`, csv);
    expect(rows.map(({ kept }: Json) => kept.id)).toEqual(ids);
  });

  test("takes values for the features in use, or for all that it was given", async () => {
    await save(
      "fixed.json",
      csvOf("shop,size,kind", 20, (i) => [`S${i}`, i % 2 ? 1 + i : 90 + i, "ab"[i % 2]]),
      "--use shop",
    );
    expect(await labels("predict --load fixed.json 95")).toEqual(["a"]);
    expect(await labels("predict --load fixed.json Fife 3")).toEqual(["b"]);
    expect(await labels("predict --load fixed.json", "size,shop\n95,closed\n")).toEqual(["a"]);
  });

  test("gives no predictions for no rows", async () => {
    expect(await cli.json(PREDICT, "weight,colour,chill\n")).toEqual([]);
  });

  test("writes labels that can run nothing in a spreadsheet or a terminal", async () => {
    await save("odd.json", `size,kind\n${"1,=SUM(A1)\n9,\u001b[2Jb\n".repeat(4)}`);
    const rows = "size\n1\n9\n";
    const lines = (await cli.output("predict --load odd.json", rows)).split("\n");
    expect(lines.slice(1, 3)).toEqual(["'=SUM(A1),0,1", "\\u001b[2Jb,1,0"]);
    expect(await labels("predict --load odd.json", rows)).toEqual(["=SUM(A1)", "\u001b[2Jb"]);
  });

  test("refuses a model that is cut short, or is no model", async () => {
    cli.write("cut.json", cli.read("fruit.json").slice(0, 200));
    expect(await cli.refusal("predict --load cut.json 1")).toContain("cut short");
    expect(await cli.refusal("predict --load fruit.csv 1")).toContain("not a saved Sepal model");
  });
});

describe.concurrent("test", () => {
  test("finds the labels, in any place and letter case", async () => {
    const csv = "truth,weight,colour,chill,shop\nAPPLE,120,red,1,a\nLemon,950,yellow,1,b\n";
    const result = await cli.json("test --load fruit.json --data -", csv);
    expect(result).toMatchObject({ target: "truth", accuracy: 0.5, testRows: 2, unseen: [] });
  });

  test("finds labels in front of numbers, in a file with no header", async () => {
    const rows = csvOf("sold,a,b", 40, (i) => [
      i % 2,
      (i % 2) * 50 + ((i * 7) % 13) + 2,
      2.5 + ((i * 5) % 11),
    ]);
    await save("first.json", rows, "--target sold");
    const bare = rows.slice(rows.indexOf("\n") + 1);
    const result = await cli.json("test --load first.json --data -", bare);
    expect(result).toMatchObject({ target: "column1", correct: 40 });
    const [first] = await cli.json("predict --load first.json --keep column1", bare);
    expect(first).toMatchObject({ label: 0, kept: { column1: "0" } });
  });

  test("takes labels that end in a full stop", async () => {
    const result = await cli.json(
      "test --load fruit.json --data -",
      fruit(6).replace(/(le|on)$/gm, "$1."),
    );
    expect(result).toMatchObject({ target: "kind", accuracy: 1, unseen: [] });
  });

  test("reads a class called NA, and classes that are equal as numbers", async () => {
    for (const classes of [
      ["EU", "NA", "APAC"],
      ["01", "1", "2"],
    ]) {
      const csv = csvOf("x,group", 90, (i) => [(i % 3) + i / 400, classes[i % 3]]);
      await save(`${classes[0]}.json`, csv);
      const result = await cli.json(`test --load ${classes[0]}.json --data -`, csv);
      expect(result).toMatchObject({ classes: classes.toSorted(), correct: 90 });
    }
  });

  test("counts an unseen label as wrong, and says so", async () => {
    const csv = `${fruit(3)}4,120,red,1,pear\n`;
    const { stdout, stderr } = await cli.run("test --load fruit.json --data -", csv);
    expect(stdout).toContain("Test accuracy: 75.0% (3 of 4 rows");
    expect(stderr).toContain("never seen 'pear', so it gets 1 row wrong");
  });

  test("takes labels of another type, and asks where two columns could hold them", async () => {
    await save("flag.json", `size,flag\n${"1,0\n9,1\n".repeat(4)}`);
    const command = "test --load flag.json --data -";
    const csv = "size,a,b\n1,False,0.0\n9,True,maybe\n9,True,1.0\n";
    expect(await cli.refusal(command, csv)).toContain("could be in any of 'a', 'b'");
    expect((await cli.json(`${command} --target a`, csv)).accuracy).toBe(1);
    expect(await cli.json(`${command} --target b`, csv)).toMatchObject({
      correct: 2,
      unseen: ["maybe"],
    });
  });
});
