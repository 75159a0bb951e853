// Code is written by calling `runtime`, which records each call in place of making it. So the type
// checker holds the generated code to the real functions, and a model's values can only be data.
import type * as Runtime from "./runtime/index.js";

/** A function of the runtime, and its arguments if it is called. */
export interface Call {
  readonly name: string;
  readonly args?: readonly unknown[];
}

const calls = new WeakMap<object, Call>();

function recorded<Token extends object>(token: Token, call: Call): Token {
  calls.set(token, call);
  return token;
}

export const runtime = new Proxy({} as typeof Runtime, {
  get: (_, name: string) =>
    recorded((...args: unknown[]) => recorded({}, { name, args }), { name }),
});

/** What a value stands for, if it came from `runtime`. */
export function callOf(value: object): Call | undefined {
  return calls.get(value);
}
