import { addReadFlags, Command, readOptionsOf, wholeNumber, withFlags, withPool } from "@sepal/cli";
import { readTable } from "@sepal/datasets/node";
import { expect, test } from "vitest";

test("the flags for reading become readTable's options", async () => {
  const args = "--json --no-header --delimiter tab --skip-lines 1,3 --kinds column1=string";
  const command = addReadFlags(new Command().option("--json"));
  const options = readOptionsOf(command.parse(args.split(" "), { from: "user" }).opts());
  const table = await readTable(Buffer.from("a\tb\n1\t2\nc\td\n"), options);
  expect(table.toRecords()).toEqual([{ column1: "1", column2: 2 }]);
});

test.each([
  [{ option: "header", value: false }, "Use --no-header"],
  [{ option: "skipLines", value: 7 }, "Use --skip-lines 7"],
  [{ option: "kinds", value: "string", column: "a b" }, "Use --kinds 'a b=string'"],
  [{ option: "dateOrder" }, "--date-order"],
])("a message names %o as a flag", (mention, flag) => {
  expect(withFlags([mention])).toBe(flag);
});

test.each(["", "1.5", "1e2", "0x10", "-1", "0", "11"])(
  "wholeNumber(1, 10) refuses '%s'",
  (text) => {
    expect(() => wholeNumber(1, 10)(text)).toThrow("a whole number from 1 to 10");
  },
);

test("one thread needs no pool", async () => {
  expect(await withPool(1, async (pool) => pool)).toBeUndefined();
  expect(await withPool(2, async (pool) => pool?.threads)).toBe(2);
});
