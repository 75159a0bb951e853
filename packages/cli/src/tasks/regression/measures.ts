import { mae, mape, r2, rmse } from "@sepal/eval";
import { amount, percent, threeDecimals } from "../../render/numbers.js";
import type { Measure } from "../task-commands.js";

export const NUMBER_MEASURES: Record<string, Measure> = {
  rmse: { title: "RMSE", metric: () => rmse(), format: amount },
  mae: { title: "MAE", metric: () => mae(), format: amount },
  r2: { title: "R²", metric: () => r2(), format: threeDecimals },
  mape: { title: "MAPE", metric: () => mape(), format: percent },
};

export const USUAL = ["rmse", "mae", "r2"] as const;
