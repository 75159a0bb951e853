export { fileError } from "./file-error.js";
export { type EnronData, type EnronOptions, loadEnron } from "./load-enron.js";
export { readTable } from "./read-table.js";
export { checkOutputPath, type OutputOptions, writeFileAtomic } from "./write-file.js";
