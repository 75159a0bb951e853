// Writes an invented table, or with "answers" what the model of it says in Node.
import { readFileSync, writeFileSync } from "node:fs";
import { loadModel } from "@sepal/models";

const PLANS = ["basic", "plus", "*/ </script>"];

const rows = Array.from({ length: 300 }, (_, row) => ({
  plan: PLANS[row % 3],
  calls: (row * 7) % 10,
  joined: new Date(Date.UTC(2023, 0, (row * 37) % 500)).toJSON().slice(0, 10),
}));

if (process.argv[2] === "answers") {
  const saved = JSON.parse(readFileSync("model.json", "utf8"));
  const model = loadModel(saved);
  const asked = [...rows.slice(0, 10), { plan: "Premum", calls: "9,000.5", joined: null }];
  const answers = asked.map((row) => model.predictOne(row, { reasons: 2 }));
  writeFileSync("node.js", `export default ${JSON.stringify({ saved, asked, answers })};`);
} else {
  const lines = rows.map(({ plan, calls, joined }, row) => {
    const risk = calls + (plan === "basic" ? 4 : 0) + (row % 4);
    return [plan, calls, joined, risk > 7 ? "left" : "stayed"].join();
  });
  writeFileSync("customers.csv", ["plan,calls,joined,outcome", ...lines].join("\n"));
}
