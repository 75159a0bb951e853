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

const times = [await timeOnce()];
const peakBytes = process.resourceUsage().maxRSS * 1024 - idleBytes;
for (let total = times[0]; total < REPEATS.maxSeconds; total += times[times.length - 1]) {
  if (times.length >= REPEATS.runs && total >= REPEATS.seconds) break;
  times.push(await timeOnce());
}

const each = times.map((seconds) => seconds / (trial.calls ?? 1));
const measurement: Measurement = {
  first: each[0],
  second: each[1],
  warm: each.reduce((best, seconds) => Math.min(best, seconds)),
  score: trial.score?.(output),
  bytes: trial.bytes?.(),
  bundledBytes: trial.bundledBytes?.(),
  // A command's memory is another process's.
  peakBytes: request.work.type === "command" ? undefined : peakBytes,
};
console.log(JSON.stringify(measurement));
