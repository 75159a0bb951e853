// The file that a pool's workers run, unless the pool is given another.
import { serve } from "./serve.js";

serve();
