// `@sepal/linalg/options`: how every package checks options and saved values.
export {
  checkOptionNames,
  checkOptions,
  countOf,
  isPlainObject,
  type OptionRules,
  resolveOptions,
} from "./resolve.js";
export type { Rule } from "./rules.js";
export * as rules from "./rules.js";
