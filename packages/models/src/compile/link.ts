// Writes a recorded call as a script: the declarations that it needs, and then its data.
import { checkLimit, printable } from "@sepal/linalg";
import { callOf } from "./calls.js";
import { arrayCall, numberText } from "./numbers.js";
import { DECLARATIONS, EXPORTS } from "./source.generated.js";

/** A declaration or a call by its number. Text is always escaped, so none can hold such a mark. */
const MARK = /\uE000(\d+)\uE001/g;
/** What could end a comment or a script element, or pass for a mark. */
const UNSAFE = /<(?=[/!])|(?<=\*)\/|[\uE000\uE001]/g;

function markOf(id: number): string {
  return `\uE000${id}\uE001`;
}

function idsIn(code: string): number[] {
  return Array.from(code.matchAll(MARK), ([, id]) => Number(id));
}

/** A string literal that is safe in code, in a comment and in a page. */
export function quoted(text: string): string {
  return printable(JSON.stringify(text)).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function keyText(key: string): string {
  return /^[a-z]+$/i.test(key) ? key : `[${quoted(key)}]`;
}

/** Each distinct call, after those in its arguments. They are numbered on from the declarations. */
function callsIn(root: unknown): string[] {
  const ids = new Map<string, number>();
  const marks = new Map<object, string>();
  let characters = 0;
  const callText = (name: string, args: string): string => {
    const code = `${markOf(EXPORTS[name])}(${args})`;
    if (!ids.has(code)) {
      characters += code.length;
      checkLimit("savedCharacters", characters, "The model is too large to compile: its text");
      ids.set(code, DECLARATIONS.length + ids.size);
    }
    return markOf(ids.get(code) as number);
  };
  const objectText = (value: object): string => {
    const call = callOf(value);
    if (call)
      return call.args
        ? callText(call.name, call.args.map(write).join())
        : markOf(EXPORTS[call.name]);
    if (Array.isArray(value)) return `[${value.map(write)}]`;
    if (value instanceof Float64Array || value instanceof Int32Array)
      return objectText(arrayCall(value));
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return `{${fields.map(([key, field]) => `${keyText(key)}:${write(field)}`)}}`;
  };
  function write(value: unknown): string {
    if (typeof value === "string") return quoted(value);
    if (typeof value === "number") return numberText(value);
    if (Object(value) !== value) return String(value);
    const text = marks.get(value as object) ?? objectText(value as object);
    marks.set(value as object, text);
    return text;
  }
  write(root);
  return [...ids.keys()];
}

/** The most used get a capital letter, if no declaration has a variable of that name. */
function namesFor(ids: readonly number[], uses: ReadonlyMap<number, number>): Map<number, string> {
  const taken = new Set(ids.flatMap((id) => DECLARATIONS[id]?.match(/[\w$]+/g) ?? []));
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].filter((letter) => !taken.has(letter));
  const byUse = ids.toSorted((a, b) => (uses.get(b) as number) - (uses.get(a) as number));
  // The minifier's own names start with $ only after thousands of others.
  return new Map(
    byUse.map((id, rank) => [id, letters[rank] ?? `$${(rank - letters.length).toString(36)}`]),
  );
}

/** Statements that declare all that a call needs, and the expression that makes it. */
export function link(root: unknown): { statements: string; expression: string } {
  const codes = [...DECLARATIONS, ...callsIn(root)];
  const last = codes.length - 1;
  const uses = new Map([[last, 1]]);
  for (const id of uses.keys()) {
    for (const used of idsIn(codes[id])) uses.set(used, (uses.get(used) ?? 0) + 1);
  }
  const isNamed = (id: number): boolean => id < DECLARATIONS.length || uses.get(id) !== 1;
  const named = [...uses.keys()].filter(isNamed).sort((a, b) => a - b);
  const names = namesFor(named, uses);
  const expand = (id: number): string =>
    codes[id].replace(MARK, (_, used) => names.get(Number(used)) ?? expand(Number(used)));
  const bindings = named.map((id) => `${names.get(id)}=${expand(id)}`);
  return { statements: `const ${bindings};`, expression: expand(last) };
}
