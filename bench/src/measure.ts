// Times one request, given as an argument, in a process of its own. Prints a `Measurement`.
import { npmPeerTrial } from "./contenders/npm-peers.js";
import { sepalTrial } from "./contenders/sepal.js";
import { type Measurement, REPEATS, type Request } from "./work.js";

const request: Request = JSON.parse(process.argv[2]);
const idleBytes = process.memoryUsage.rss();
const trial = await (request.contender === "Sepal" ? sepalTrial : npmPeerTrial)(request);

let output: unknown;
async function timeOnce(): Promise<number> {
  output = undefined;
  const began = performance.now();
  output = trial.run();
  if (output instanceof Promise) output = await output;
  return (performance.now() - began) / 1000;
}

const firstSeconds = await timeOnce();
const peakBytes = process.resourceUsage().maxRSS * 1024 - idleBytes;
let seconds = firstSeconds;
for (let runs = 1, total = seconds; total < REPEATS.maxSeconds; runs++) {
  if (runs >= REPEATS.runs && total >= REPEATS.seconds) break;
  const taken = await timeOnce();
  seconds = Math.min(seconds, taken);
  total += taken;
}

const measurement: Measurement = {
  seconds,
  firstSeconds,
  score: trial.score?.(output),
  // A command's memory is another process's.
  peakBytes: request.work.type === "command" ? undefined : peakBytes,
};
console.log(JSON.stringify(measurement));
