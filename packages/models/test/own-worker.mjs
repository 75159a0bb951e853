import { serve } from "@sepal/models/worker";
import { counter, keeper, obeyProcessor } from "./own-estimators.mjs";

serve([counter, keeper], [obeyProcessor]);
