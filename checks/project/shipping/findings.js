// What a runtime that forbids WebAssembly makes of the compiled model, and of the library.
import { loadModel } from "@sepal/models";
import { predict } from "./churn.js";
import node from "./node.js";

function isClose(found, expected) {
  if (typeof expected === "number") return Math.abs(found - expected) <= 1e-9;
  if (Object(expected) !== expected) return found === expected;
  const keys = Object.keys({ ...found, ...expected });
  return keys.every((key) => isClose(found?.[key], expected[key]));
}

function refusal() {
  try {
    loadModel(node.saved).predictOne(node.asked[0]);
  } catch (error) {
    return `${error.name} ${error.code}`;
  }
}

export function findings() {
  const answers = node.asked.map((row) => predict(row, { reasons: 2 }));
  return JSON.stringify({ answersAsNodeDoes: isClose(answers, node.answers), library: refusal() });
}
