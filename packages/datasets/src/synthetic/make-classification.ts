import { checkLimit, checkTableSize, Matrix, Random, SepalError } from "@sepal/linalg";
import { checkOptions, rules } from "@sepal/linalg/options";

export interface ClassificationOptions {
  /**
   * How many rows to make.
   * @default 100
   */
  readonly rows?: number;
  /**
   * All columns. Those that are neither informative nor redundant are pure noise.
   * @default 20
   */
  readonly features?: number;
  /**
   * Columns in which the classes differ.
   * @default 2, or as many as the clusters need
   */
  readonly informative?: number;
  /**
   * Columns that are linear combinations of the informative ones.
   * @default 2, or as many as fit
   */
  readonly redundant?: number;
  /**
   * How many classes there are.
   * @default 2, or as many as there are weights
   */
  readonly classes?: number;
  /**
   * How many Gaussian clusters make up each class.
   * @default 2
   */
  readonly clustersPerClass?: number;
  /**
   * The relative size of each class.
   * @default all equal
   */
  readonly weights?: readonly number[];
  /**
   * The share of rows whose label is drawn at random.
   * @default 0.01
   */
  readonly noise?: number;
  /**
   * Half the side of the cube on whose corners the clusters lie. Larger is easier.
   * @default 1
   */
  readonly separation?: number;
  /**
   * The same seed gives the same rows.
   * @default 0
   */
  readonly seed?: number;
}

const RULES = {
  rows: rules.integer(1),
  features: rules.integer(1),
  informative: rules.integer(1),
  redundant: rules.integer(0),
  classes: rules.integer(1),
  clustersPerClass: rules.integer(1),
  weights: rules.refined(
    rules.listOf(rules.nonNegative()),
    "numbers that are not all 0",
    (weights) => weights.some(Boolean),
  ),
  noise: rules.between(0, 1),
  separation: rules.nonNegative(),
  seed: rules.seed(),
};

/**
 * A random classification problem in the manner of Guyon's Madelon data: each class is a few
 * Gaussian clusters, of random covariance, on the corners of a cube. Labels count from 0.
 */
export function makeClassification(options: ClassificationOptions = {}): {
  X: Matrix;
  y: number[];
} {
  const settings = withDefaults(options);
  const { rows, features, informative, redundant, classes, noise } = settings;
  const random = new Random(settings.seed);
  const clusters = corners(classes * settings.clustersPerClass, informative, random).map(
    (corner) => ({
      centre: Float64Array.from(corner, (side) => side * settings.separation),
      shape: mixingMatrix(informative, informative, random),
    }),
  );
  const redundancy = mixingMatrix(redundant, informative, random);
  const positions = random.permutation(features);
  const clusterOfRow = random.shuffle(assignClusters(rows, settings.weights, clusters.length));

  const X = new Matrix(rows, features);
  const y = new Array<number>(rows);
  const draws = new Float64Array(informative);
  // Informative columns, then redundant ones, then noise.
  const point = new Float64Array(features);
  for (let i = 0; i < rows; i++) {
    const { centre, shape } = clusters[clusterOfRow[i]];
    for (let j = 0; j < informative; j++) draws[j] = random.normal();
    for (let j = 0; j < informative; j++) point[j] = centre[j] + mix(shape, j, draws);
    for (let j = 0; j < redundant; j++) point[informative + j] = mix(redundancy, j, point);
    for (let j = informative + redundant; j < features; j++) point[j] = random.normal();
    for (let j = 0; j < features; j++) X.data[i * features + positions[j]] = point[j];
    y[i] = random.uniform() < noise ? random.integer(classes) : clusterOfRow[i] % classes;
  }
  return { X, y };
}

function withDefaults(options: ClassificationOptions): Required<ClassificationOptions> {
  checkOptions("makeClassification", RULES, options);
  const { rows = 100, features = 20, classes = options.weights?.length ?? 2 } = options;
  const { clustersPerClass = 2, noise = 0.01, separation = 1, seed = 0 } = options;
  checkTableSize(rows, features, "The table");
  checkLimit("classes", classes, "The table");
  const needed = Math.ceil(Math.log2(classes * clustersPerClass));
  const { informative = Math.max(2, needed), weights = new Array(classes).fill(1) } = options;
  const { redundant = Math.max(0, Math.min(2, features - informative)) } = options;
  const refuse = (message: string): never => {
    throw new SepalError("invalid-option", message);
  };
  if (informative < needed) {
    refuse(
      `${classes} classes of ${clustersPerClass} clusters need \`informative\` to be at least ${needed}, not ${informative}.`,
    );
  }
  if (informative + redundant > features) {
    refuse(
      `${informative} informative and ${redundant} redundant columns need \`features\` to be at least ${informative + redundant}, not ${features}.`,
    );
  }
  if (weights.length !== classes) {
    refuse(`\`weights\` has ${weights.length} values, but there are ${classes} classes.`);
  }
  checkLimit("cells", classes * clustersPerClass * informative ** 2, "The clusters' covariance");
  const columns = { features, informative, redundant };
  return { rows, ...columns, classes, clustersPerClass, weights, noise, separation, seed };
}

/** Distinct corners of the cube from -1 to 1. */
function corners(count: number, dimensions: number, random: Random): number[][] {
  const found = new Map<string, number[]>();
  while (found.size < count) {
    const corner = Array.from({ length: dimensions }, () => 2 * random.integer(2) - 1);
    found.set(corner.join(), corner);
  }
  return [...found.values()];
}

function mixingMatrix(rows: number, cols: number, random: Random): Matrix {
  return new Matrix(
    rows,
    cols,
    new Float64Array(rows * cols).map(() => random.uniform(-1, 1)),
  );
}

function mix({ data, cols }: Matrix, row: number, values: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < cols; k++) sum += data[row * cols + k] * values[k];
  return sum;
}

/** Each row's cluster, in order of class. Cluster `c` belongs to class `c % classes`. */
function assignClusters(rows: number, weights: readonly number[], clusters: number): Int32Array {
  const classes = weights.length;
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const assigned = new Int32Array(rows);
  for (let label = 0, share = 0, row = 0; label < classes; label++) {
    share += weights[label];
    const end = Math.round((rows * share) / total);
    for (; row < end; row++) assigned[row] = (label + row * classes) % clusters;
  }
  return assigned;
}
