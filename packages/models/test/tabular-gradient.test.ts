import { Matrix, Random } from "@sepal/linalg";
import { range, runSync } from "@sepal/models/internal";
import { expect, test } from "vitest";
import { packExamples } from "../dist/tabular/examples.js";
import { chooseInputs } from "../dist/tabular/knots.js";
import { layoutOf, startParameters } from "../dist/tabular/layout.js";
import { Trainer } from "../dist/tabular/trainer.js";
import { kernel } from "../dist/tabular/training.wasm.js";

const ROWS = 13;
const NUDGE = 2 ** -8;

test.each([
  { output: "softmax", units: [9, 5, 3], embeddingSize: 2, dropout: 0 },
  { output: "sigmoid", units: [6, 1], embeddingSize: 3, dropout: 0.3 },
  { output: "identity", units: [4, 4, 1], embeddingSize: 4, dropout: 0 },
  { output: "softmax", units: [3], embeddingSize: 1, dropout: 0 },
] as const)(
  "the gradient matches finite differences: $output, layers $units",
  ({ output, units, embeddingSize, dropout }) => {
    const random = new Random(0);
    const rows = range(0, ROWS);
    const features = Matrix.from(
      Array.from(rows, (row) => [row % 2, random.normal(), row % 4, Number(row > 9), 7, row ** 3]),
    );
    const inputs = runSync(chooseInputs(features, rows, random));
    const layout = layoutOf(inputs, embeddingSize, units);
    const outputs = units[units.length - 1];
    const examples = {
      features,
      targets: Float64Array.from(rows, (row) => row % Math.max(2, outputs)),
      weights: Float64Array.from(rows, (row) => 1 + (row % 3)),
    };
    const point = startParameters(layout, Array(outputs).fill(0.1), random);
    // Rises start at 0, and those of spare lanes stay there.
    for (let at = layout.rises; at < layout.indicatorWeights; at++) {
      if (at % 4 < embeddingSize) point[at] = random.uniform(-0.2, 0.2);
    }
    for (let at = layout.scales; at < layout.rises; at++) point[at] *= random.uniform(0.5, 1.5);

    // The same seed drops the same units each time.
    const evaluate = (parameters: Float32Array): { loss: number; gradient: Float32Array } =>
      kernel.run((workspace) => {
        const trainer = new Trainer(workspace, layout, output, parameters, ROWS, new Random(1));
        const packed = runSync(packExamples(workspace, inputs, examples, rows));
        const loss = trainer.findGradient(packed, rows, dropout);
        return { loss, gradient: trainer.read(trainer.gradient) };
      });
    const lossWith = (at: number, change: number): number =>
      evaluate(point.map((value, index) => (index === at ? value + change : value))).loss;

    const { gradient } = evaluate(point);
    for (const [at, slope] of gradient.entries()) {
      if (point[at] === 0) {
        expect(Math.abs(slope), `padding at ${at}`).toBe(0);
        continue;
      }
      const difference = (lossWith(at, NUDGE) - lossWith(at, -NUDGE)) / (2 * NUDGE);
      expect(Math.abs(slope - difference), `parameter ${at}`).toBeLessThan(1e-3);
    }
    expect(Math.max(...gradient.map(Math.abs))).toBeGreaterThan(0.3);
  },
);
