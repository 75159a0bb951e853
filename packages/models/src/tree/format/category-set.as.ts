// This file is TypeScript as well as AssemblyScript, and both sides import it.

/** The 32-bit words in a split's set, which has a bit for each category. */
export const SET_WORDS = 8;
