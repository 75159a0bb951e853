import { SepalError, show } from "@sepal/linalg";
import { boostingWork } from "../boosting/steps.js";
import { predictProcessor } from "../contract/blocks.js";
import type { AnyProcessor } from "../runtime/job.js";
import { helperFor } from "../runtime/team.js";
import { growProcessor } from "../tree/exact/grow-processor.js";
import { rankProcessor } from "../tree/exact/ranks.js";
import { fitProcessor } from "./fit-processor.js";
import { foldProcessor } from "./fold-processor.js";

/** Every processor that a worker knows without being told. */
export const PROCESSORS: readonly AnyProcessor[] = [
  fitProcessor,
  foldProcessor,
  growProcessor,
  rankProcessor,
  predictProcessor,
  helperFor(boostingWork),
];

export function findProcessor(name: string, own: readonly AnyProcessor[] = []): AnyProcessor {
  const processor = [...own, ...PROCESSORS].find((candidate) => candidate.name === name);
  if (processor) return processor;
  throw new SepalError(
    "unsupported",
    `The pool does not know the processor ${show(name)}. Name it in a worker file, as serve([factory], [processor]), and start that with createPool({ worker }).`,
  );
}
