export {
  type DecisionTreeDetails,
  type DecisionTreeOptions,
  type DecisionTreeRegressorOptions,
  decisionTree,
  decisionTreeRegressor,
} from "./decision-tree.js";
