/** Stops the kernel at malformed data. The host reports the trap as a damaged file. */
export function demand(isSound: bool): void {
  if (!isSound) unreachable();
}
