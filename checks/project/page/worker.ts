import { serve } from "@sepal/models/worker";
import { undecided } from "./undecided.js";

serve([undecided]);
