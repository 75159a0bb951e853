import { findings } from "./bundle.js";

export default { test: () => console.log(findings()) };
