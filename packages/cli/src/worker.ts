import { serve } from "@sepal/models/worker";

serve();
