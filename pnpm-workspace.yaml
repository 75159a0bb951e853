packages:
  - packages/*
  - apps/*

# A fresh clone installs on its first `npm start` or `npm test`.
verifyDepsBeforeRun: install
shellEmulator: true
ignoredBuiltDependencies:
  - esbuild
