// A process of its own, because on Linux a child's peak memory starts from its parent's.
import { writeTable } from "./tables.js";

const [name, folder] = process.argv.slice(2);
await writeTable(name as Parameters<typeof writeTable>[0], folder);
