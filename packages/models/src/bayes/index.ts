export { type GaussianNBDetails, type GaussianNBOptions, gaussianNB } from "./gaussian-nb.js";
