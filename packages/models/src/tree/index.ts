export {
  type DecisionTreeDetails,
  type DecisionTreeOptions,
  decisionTree,
} from "./decision-tree.js";
