import { expect, test } from "vitest";
import type { ReplayedStudy } from "../dist/replay/results.js";
import { gridsText, shortcutsText } from "../dist/replay/wording.js";

test.each([
  [-0.01, 0.1, "None of the 1 shortcuts raised F1"],
  [0.05, 0.1, "0.050, came from peeking. No gain is beyond what chance could explain."],
  [0.05, 0.01, "The gain is beyond chance for peeking."],
])("a shortcut that adds %d, give or take %d, is called what it is", (value, margin, words) => {
  const shortcuts = [
    { title: "Peeking", inflation: { value, interval: [value - margin, value + margin] } },
  ];
  expect(shortcutsText({ shortcuts } as unknown as ReplayedStudy)).toContain(words);
});

test.each([
  [0.4, "Yes. Choosing by F1 instead raises it for decision tree."],
  [0.2, "Not here. Choosing by F1 instead lowers it for decision tree."],
])("a recall of %d by F1, against 0.3 by accuracy, settles the question", (recall, words) => {
  const grids = [{ model: "tree", byAccuracy: { recall: 0.3 }, byF1: { recall } }];
  expect(gridsText({ grids } as ReplayedStudy)).toContain(words);
});
