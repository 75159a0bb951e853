import { findings } from "./bundle.js";

document.querySelector("output").textContent = findings();
