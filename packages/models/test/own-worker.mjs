import { serve } from "@sepal/models/worker";
import { keeper, obeyProcessor } from "./own-estimators.mjs";

serve([keeper], [obeyProcessor]);
