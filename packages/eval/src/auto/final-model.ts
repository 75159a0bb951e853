// Fits the members again on all rows, and puts them together as one ordinary model.
import { Random } from "@sepal/linalg";
import { type Estimator, type PipelineDetails, type Predictor, pipeline } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import {
  evenSample,
  modelWithState,
  rowsOf,
  together,
  trainAsJob,
  transformed,
  until,
} from "@sepal/models/internal";
import { blendOf } from "../stack/bag.js";
import { sum } from "../stats/summary.js";
import { type Candidate, pipelineOf, stopsEarly, withSeed } from "./candidate.js";
import type { Entrant, RaceRules } from "./race.js";
import type { Schedule } from "./schedule.js";
import { FLATTENING, temperModel } from "./temper.js";

export interface Member extends Entrant {
  readonly weight: number;
}

type Fitted = Predictor & PipelineDetails;

/** Enough rows to find a typical one. */
const SAMPLE_ROWS = 500;
/** More rows, and a mean of several fits, both bear more rounds than one fold's model did. */
const MORE_ROUNDS = 1.2;

/** A member that draws at random is fitted with several seeds, the more the greater its weight. */
function fitsOf(member: Member, { extraFits }: Schedule): Candidate[] {
  if (!stopsEarly(member)) return [member];
  const seeds = new Random(member.estimator.options.seed as number);
  const longer = { ...member, rounds: member.rounds && MORE_ROUNDS * member.rounds };
  const length = 1 + Math.floor(member.weight * extraFits);
  return Array.from({ length }, () => withSeed(longer, seeds.uint32()));
}

/** `models` has those of each member. */
function* blendMembers(
  data: TrainingSet,
  members: readonly Member[],
  models: readonly Predictor[][],
): Routine<Predictor> {
  const total = sum(members.map(({ weight }) => weight));
  const bags: { models: Predictor[] }[] = [];
  for (const own of models) {
    const mean = own.length > 1 ? yield* blendOf(data, [{ models: own }], [1]) : own[0];
    bags.push({ models: [yield* temperModel(mean, FLATTENING, data)] });
  }
  return yield* blendOf(
    data,
    bags,
    members.map(({ weight }) => weight / total),
  );
}

/** Members with the same preparation share it, so that a row is prepared once for them all. */
function* behindOnePreparation(
  sample: TrainingSet,
  members: readonly Member[],
  fitted: readonly Fitted[][],
): Routine<Predictor> {
  const { steps } = fitted[0][0];
  const final = yield* blendMembers(
    { ...sample, features: transformed(steps[0], sample.features) },
    members,
    fitted.map((models) => models.map(({ final }) => final)),
  );
  const spec = pipeline(members[0].preparation, final.spec as Estimator);
  return yield* modelWithState(spec, sample, { steps, final });
}

function* assemble(
  data: TrainingSet,
  members: readonly Member[],
  fitted: readonly Fitted[][],
): Routine<Predictor> {
  const sample = rowsOf(data, evenSample(data.features.rows, SAMPLE_ROWS));
  const bags: { models: Predictor[] }[] = [];
  const weights: number[] = [];
  for (const preparation of new Set(members.map((member) => member.preparation))) {
    const shares = (_: unknown, index: number): boolean =>
      members[index].preparation === preparation;
    const sharing = members.filter(shares);
    bags.push({ models: [yield* behindOnePreparation(sample, sharing, fitted.filter(shares))] });
    weights.push(sum(sharing.map(({ weight }) => weight)));
  }
  return yield* blendOf(data, bags, weights);
}

/** If time runs out, the folds' models stand in for those of all rows. */
export function* finalModel(
  data: TrainingSet,
  members: readonly Member[],
  schedule: Schedule,
  { takesOne, deadline }: RaceRules,
): Routine<Predictor> {
  const fits = members.map((member) => fitsOf(member, schedule));
  const specs = fits.flat().map(pipelineOf);
  const models = yield* until(
    deadline,
    together(
      specs.map((spec) => trainAsJob(spec, data)),
      specs.map(() => 1),
    ),
  );
  const bags = members.map(({ bag }) => bag);
  if (takesOne) return models?.value[0] ?? (yield* blendOf(data, bags, [1]));
  if (!models)
    return yield* blendMembers(
      data,
      members,
      bags.map((bag) => bag.models),
    );
  const fitted = fits.map(({ length }) => models.value.splice(0, length) as Fitted[]);
  return yield* assemble(data, members, fitted);
}
