// Writes a recorded call as a script: the declarations that it needs, and then its data.
import { checkLimit, printable } from "@sepal/linalg";
import { callOf } from "./calls.js";
import { markOf, NAME_MARK, TYPE_MARK } from "./marks.js";
import { arrayCall, numberText } from "./numbers.js";
import { DECLARATIONS, EXPORTS } from "./source.generated.js";

/** What could end a comment or a script element, or pass for a mark. */
const UNSAFE = /<(?=[/!])|(?<=\*)\/|[\uE000-\uE002]/g;

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

function idsIn(code: string): number[] {
  return Array.from(code.matchAll(NAME_MARK), ([, id]) => Number(id));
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
    const code = name === "shared" ? args : `${markOf(EXPORTS[name])}(${args})`;
    if (!ids.has(code)) {
      characters += code.length;
      checkLimit("savedCharacters", characters, "The model is too large to compile: its text");
      ids.set(code, DECLARATIONS.length + ids.size);
    }
    return markOf(ids.get(code) as number);
  };
  const objectText = (value: object): string => {
    const call = callOf(value);
    if (call?.args) {
      const given = call.args.slice(0, call.args.findLastIndex((arg) => arg !== undefined) + 1);
      return callText(call.name, given.map(write).join());
    }
    if (call) return markOf(EXPORTS[call.name]);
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

/** The most used get one letter: any that no code which uses them has for a variable of its own. */
function namesFor(
  ids: readonly number[],
  users: ReadonlyMap<number, readonly number[]>,
  declarations: readonly string[],
): Map<number, string> {
  const usersOf = (id: number): readonly number[] => users.get(id) ?? [];
  const free = new Set(LETTERS);
  const byUse = ids.toSorted((a, b) => usersOf(b).length - usersOf(a).length);
  return new Map(
    byUse.map((id, rank) => {
      const taken = new Set(
        usersOf(id).flatMap((user) => declarations[user]?.match(/[\w$]+/g) ?? []),
      );
      const letter = [...free].find((letter) => !taken.has(letter)) ?? "";
      // The minifier's own names start with $ only after thousands of others.
      return [id, free.delete(letter) ? letter : `$${rank.toString(36)}`];
    }),
  );
}

/**
 * Statements that declare all that a call needs, and the expression that makes it. `present` has the
 * traits of the model's columns.
 */
export function link(
  root: unknown,
  present: ReadonlySet<unknown>,
  isTyped: boolean,
): { statements: string; expression: string } {
  const type = isTyped ? ":any" : "";
  const declarations = DECLARATIONS.map(({ traits, variants }) => {
    const index = traits.reduce((bits, trait, at) => bits | (Number(present.has(trait)) << at), 0);
    return variants[index];
  });
  const codes = [...declarations, ...callsIn(root)];
  const last = codes.length - 1;
  const users = new Map<number, number[]>([[last, []]]);
  for (const id of users.keys()) {
    for (const used of idsIn(codes[id])) {
      if (!users.has(used)) users.set(used, []);
      users.get(used)?.push(id);
    }
  }
  const isNamed = (id: number): boolean =>
    id < DECLARATIONS.length || (users.get(id) as number[]).length > 1;
  // Plain data comes first, where the columns compress against the types that list them.
  const orderOf = (id: number): number =>
    id >= DECLARATIONS.length && idsIn(codes[id]).length === 0 ? -1 : id;
  const named = [...users.keys()].filter(isNamed).sort((a, b) => orderOf(a) - orderOf(b));
  const names = namesFor(named, users, declarations);
  const expand = (id: number): string =>
    codes[id].replace(NAME_MARK, (_, used) => names.get(Number(used)) ?? expand(Number(used)));
  const bindings = named.map(
    (id) => `${names.get(id)}${type}=${expand(id).replaceAll(TYPE_MARK, type)}`,
  );
  return { statements: `const ${bindings};`, expression: expand(last) };
}
