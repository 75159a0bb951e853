import { serve } from "@sepal/models/worker";
import { keeper, obeyTask } from "./own-estimators.mjs";

serve([keeper], [obeyTask]);
