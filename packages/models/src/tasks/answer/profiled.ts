// What a profile adds to an answer: notes on far values, and reasons against a typical row. Only
// `withMetadata` and loading can give a model a profile, so only they bring this code along.
import { type FitRecord, recordOf } from "../../contract/fitted.js";
import type { Metadata, Profile } from "../../contract/metadata.js";
import { modelFrom, type Predictor } from "../../contract/predictor.js";
import type { AnswerColumn } from "./notes.js";
import { type Known, profileReaders } from "./predict-one.js";
import { againstTypical } from "./reasons.js";

function readProfile(profile: Profile, known: Known): Known {
  const profiles = new Map(profile.columns.map((column) => [column.name, column]));
  const columns = known.columns.map((column): AnswerColumn => {
    const { low, high } = profiles.get(column.name) ?? {};
    if (low === undefined || high === undefined) return column;
    return { ...column, range: [low, high] };
  });
  // Free text is compared with no text.
  const typical = columns.map(
    ({ name, openEnded }) => profiles.get(name)?.typical ?? (openEnded ? Number.NaN : null),
  );
  return {
    ...known,
    columns,
    typical,
    explain: (outputsOf, cells) => againstTypical(typical, outputsOf)(cells),
  };
}

/** Lets the answers of a model with this record use its profile. */
export function profiled(record: FitRecord): FitRecord {
  if (record.metadata?.profile) profileReaders.set(record.metadata.profile, readProfile);
  return record;
}

/** The same model, knowing more of its training table. */
export function withMetadata<Model extends Predictor>(model: Model, added: Metadata): Model {
  const record = recordOf(model);
  const metadata = Object.entries({ ...record.metadata, ...added }).filter(
    ([, value]) => value !== undefined,
  );
  // What a search added to the model stays. Its own fields are set again to the same values.
  const extras = Object.defineProperties({}, Object.getOwnPropertyDescriptors(model));
  return modelFrom(
    model.spec,
    profiled({ ...record, metadata: Object.fromEntries(metadata) }),
    extras,
  ) as Model;
}
