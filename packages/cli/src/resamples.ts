/** The intervals of very many rows are narrow, and need fewer resamples. */
const RESAMPLES = { most: 1000, least: 100, draws: 20_000_000 };

/** How many bootstrap samples to draw of so many predictions. */
export function resamplesFor(predictions: number): number {
  const { most, least, draws } = RESAMPLES;
  return Math.max(least, Math.min(most, Math.floor(draws / predictions)));
}
