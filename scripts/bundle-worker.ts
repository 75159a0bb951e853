// Replaces the built worker's entry with one file. Each worker would otherwise find and load some
// two hundred modules, which is most of a pool's start-up.
import { build } from "rolldown";

const file = "dist/workers/main.js";
await build({
  input: file,
  // `#port` differs by platform, so it is left for Node or the user's bundler to resolve.
  external: (name) => !/^(?:\.|@sepal\/|\/|[A-Za-z]:)/.test(name),
  output: { file, comments: false },
});
