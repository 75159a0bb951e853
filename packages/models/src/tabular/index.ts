export type { TabularDetails } from "./fitted-network.js";
export type { TabularNetworkOptions, TabularOptions } from "./options.js";
export { tabularNetwork } from "./tabular-network.js";
export { tabularNetworkRegressor } from "./tabular-network-regressor.js";
