// The two steps of coordinate descent on dense columns.
export { addScaled, dot } from "@sepal/linalg/src/decompose/vectors.as";
