// The embedding of numbers in training. A curve has a point of four lanes at each knot:
//
//   point = scale * (start point + the sum of the rises up to this knot, less the mean of such sums)
//
// A rise moves all points after it, so neighbouring knots learn together and curves stay smooth.
// A cell is stored as its position: the index of the knot below it, plus the way to the next.
import { addScaled, totalOf } from "./product.as";
import { settings } from "./settings.as";

const POINT_BYTES = 16;

/** Where a curve's points start, among those of all curves. */
function offsetOf(curve: i32): usize {
  return load<i32>(settings.firstKnots + curve * 4) * POINT_BYTES;
}

function meanOf(points: usize, start: usize, end: usize): v128 {
  let sum = f32x4.splat(0);
  for (let at = start; at < end; at += POINT_BYTES) sum = f32x4.add(sum, v128.load(points + at));
  return f32x4.div(sum, f32x4.splat(<f32>((end - start) / POINT_BYTES)));
}

/** Works out the points from the parameters. */
export function drawCurves(scales: usize, rises: usize): void {
  const points = settings.points;
  for (let curve = 0; curve < settings.curves; curve++) {
    const start = offsetOf(curve);
    const end = offsetOf(curve + 1);
    let height = f32x4.splat(0);
    for (let at = start; at < end; at += POINT_BYTES) {
      height = f32x4.add(height, v128.load(rises + at));
      v128.store(points + at, height);
    }
    const mean = meanOf(points, start, end);
    const scale = v128.load32_splat(scales + curve * 4);
    for (let at = start; at < end; at += POINT_BYTES) {
      const bend = f32x4.sub(v128.load(points + at), mean);
      const point = f32x4.add(v128.load(settings.startPoints + at), bend);
      v128.store(points + at, f32x4.mul(scale, point));
    }
  }
}

/** Writes the embedded numbers of some rows. Spare lanes hold 0, and the next curve overwrites them. */
export function embed(out: usize, positions: usize, order: usize, count: i32): void {
  const curves = settings.curves;
  const points = settings.points;
  const step = settings.embeddingSize * 4;
  for (let i = 0; i < count; i++, out += settings.width * 4) {
    const cells = positions + <usize>load<i32>(order + i * 4) * curves * 4;
    for (let curve = 0; curve < curves; curve++) {
      const position = load<f32>(cells + curve * 4);
      const at = points + offsetOf(curve) + <i32>position * POINT_BYTES;
      const low = v128.load(at);
      const way = f32x4.splat(position - floor(position));
      v128.store(out + curve * step, addScaled(low, way, f32x4.sub(v128.load(at, 16), low)));
    }
  }
}

/** Shares the errors of embedded numbers between the points on either side. */
export function findPointErrors(errors: usize, positions: usize, order: usize, count: i32): void {
  const curves = settings.curves;
  const pointErrors = settings.pointErrors;
  const step = settings.embeddingSize * 4;
  const isUsed = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(settings.embeddingSize));
  memory.fill(pointErrors, 0, offsetOf(curves));
  for (let i = 0; i < count; i++, errors += settings.width * 4) {
    const cells = positions + <usize>load<i32>(order + i * 4) * curves * 4;
    for (let curve = 0; curve < curves; curve++) {
      const position = load<f32>(cells + curve * 4);
      const at = pointErrors + offsetOf(curve) + <i32>position * POINT_BYTES;
      const error = v128.and(v128.load(errors + curve * step), isUsed);
      const upper = f32x4.mul(error, f32x4.splat(position - floor(position)));
      v128.store(at, f32x4.add(v128.load(at), f32x4.sub(error, upper)));
      v128.store(at, f32x4.add(v128.load(at, 16), upper), 16);
    }
  }
}

/** The gradient of the scales and rises, from the points' errors. */
export function findCurveGradient(scaleSlopes: usize, riseSlopes: usize, scales: usize): void {
  for (let curve = 0; curve < settings.curves; curve++) {
    const start = offsetOf(curve);
    const end = offsetOf(curve + 1);
    const scale = load<f32>(scales + curve * 4);
    const mean = meanOf(settings.pointErrors, start, end);
    let later = f32x4.splat(0);
    let alongCurve = later;
    for (let at = end; at > start; ) {
      at -= POINT_BYTES;
      const error = v128.load(settings.pointErrors + at);
      alongCurve = addScaled(alongCurve, error, v128.load(settings.points + at));
      later = f32x4.add(later, f32x4.sub(error, mean));
      v128.store(riseSlopes + at, f32x4.mul(later, f32x4.splat(scale)));
    }
    // The first rise moves every point, which taking off the mean undoes.
    v128.store(riseSlopes + start, f32x4.splat(0));
    store<f32>(scaleSlopes + curve * 4, scale === 0 ? 0 : totalOf(alongCurve) / scale);
  }
}
