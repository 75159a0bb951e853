#!/usr/bin/env node
// pnpm links a workspace's bins before anything is built, so this one is not in `dist`.
import "../dist/bin/main.js";
