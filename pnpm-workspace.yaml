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
# A patch reaches users only because packages/datasets bundles what it mends.
patchedDependencies:
  hyparquet-compressors@1.1.2: patches/hyparquet-compressors@1.1.2.patch
  zstddec@0.3.4: patches/zstddec@0.3.4.patch
