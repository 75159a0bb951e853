import { SepalError, show } from "@sepal/linalg";

/** What an option must be, in words, and the test for it. */
export type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

export type Rules<Options> = { readonly [Name in keyof Options]-?: Rule };

export const TEXT: Rule = ["text", (value) => typeof value === "string"];

export function wholeNumber(least: number): Rule {
  return [
    `a whole number of at least ${least}`,
    (value) => Number.isInteger(value) && (value as number) >= least,
  ];
}

export function oneOf(...choices: readonly unknown[]): Rule {
  return [`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value)];
}

/** Refuses an unknown option or a value that breaks its rule. `undefined` means the default. */
export function checkOptions<Options extends object>(
  subject: string,
  options: Options,
  rules: Rules<Options>,
): void {
  if (typeof options !== "object" || options === null) {
    throw new SepalError(
      "invalid-option",
      `${subject} takes an object of options, not ${show(options)}.`,
    );
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new SepalError(
        "invalid-option",
        `${subject} has no option ${show(name)}. Its options are ${Object.keys(rules).join(", ")}.`,
      );
    }
    const [expected, accepts] = rules[name as keyof Options];
    if (value !== undefined && !accepts(value)) {
      throw new SepalError(
        "invalid-option",
        `The \`${name}\` option must be ${expected}, not ${show(value)}.`,
      );
    }
  }
}
