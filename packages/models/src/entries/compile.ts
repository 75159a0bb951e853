// `@sepal/models/compile`: a fitted model as the source of a module that needs nothing else.
export { type CompileOptions, compileModel, isCompiledModel } from "../compile/compile-model.js";
