packages:
  - packages/*
  - apps/*
  - bench

# A fresh clone installs on its first `npm start` or `npm test`.
verifyDepsBeforeRun: install
shellEmulator: true
# .npmrc silences npm, and pnpm reads it too.
loglevel: info
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
