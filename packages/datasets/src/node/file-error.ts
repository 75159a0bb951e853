import { printable, SepalError } from "@sepal/linalg";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than the system allows",
  ENAMETOOLONG: "its name is too long",
  ELOOP: "its links go round in a circle",
  EBUSY: "another program is using it",
};

/** A failure of the file system, or a reason in words, as a message that names the path. */
export function fileError(action: "read" | "write", path: string, cause: unknown): SepalError {
  if (cause instanceof SepalError) return cause;
  const { code = "", message = String(cause) } = Object(cause) as Partial<NodeJS.ErrnoException>;
  const text = `Cannot ${action} '${path}': ${REASONS[code] ?? message}.`;
  return new SepalError("io-failed", printable(text), { cause });
}
