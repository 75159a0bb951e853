/** What a booster minimises. It works on targets less `offset`, over `scale`, which are near 1. */
export interface Objective {
  /** One of the kernel's losses. */
  readonly loss: number;
  /** For the pinball loss. */
  readonly quantile?: number;
  /** 0 for a regressor. */
  readonly classCount: number;
  readonly offset: number;
  readonly scale: number;
  /** The score that each output starts from, on that scale. */
  readonly start: ArrayLike<number>;
  /** What the model adds its trees to: a logit for each class, or one number. */
  readonly baseline: Float64Array;
}
