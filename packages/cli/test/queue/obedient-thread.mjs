import { serve } from "@sepal/models/worker";
import { obedient } from "./obedient.mjs";

serve([obedient]);
