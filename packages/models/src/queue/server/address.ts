// A server's address. Its password goes to the server, and into no message, cause or stack.
import { printable, SepalError } from "@sepal/linalg";

const USUAL_PORT = 6379;

export interface Address {
  /** How messages name the server: without the user's name and password. */
  readonly label: string;
  /** As ioredis names them. */
  readonly options: {
    readonly host: string;
    readonly port: number;
    readonly db: number;
    readonly username?: string;
    readonly password?: string;
    readonly tls?: object;
  };
}

function read(text: string, otherPassword: string | null): Address | undefined {
  const url = new URL(text);
  const { protocol, hostname, port, pathname } = url;
  // An unescaped / ? or # in a password would make a host of its first part.
  const isPlain = /^\/?\d*$/.test(pathname) && !/[?#]/.test(text);
  if (!isPlain || !hostname || !["redis:", "rediss:"].includes(protocol)) return undefined;
  const [first, second] = [url.username, url.password].map(decodeURIComponent);
  // As redis-cli reads it, a lone word before the @ is the password.
  const hasUser = second !== "" || otherPassword !== null;
  return {
    label: `${protocol}//${url.host}${pathname}`,
    options: {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || USUAL_PORT),
      db: Number(pathname.slice(1)),
      username: (hasUser && first) || undefined,
      password: (hasUser ? second || otherPassword : first) || undefined,
      tls: protocol === "rediss:" ? tlsFor(hostname) : undefined,
    },
  };
}

/** Hosted servers choose their certificate by the name, which must not be an IP address. */
function tlsFor(hostname: string): object {
  return /^\[|^[\d.]+$/.test(hostname) ? {} : { servername: hostname };
}

export function parseAddress(text: string, password: string | null): Address {
  try {
    const address = read(text, password);
    if (address) return address;
  } catch {
    // The parser's error holds the whole address.
  }
  throw new SepalError(
    "invalid-option",
    "A queue's address is redis://host:port, or rediss://user:password@host:port/database with TLS and all its parts. In a password, write / ? # % as %2F %3F %23 %25.",
  );
}

/** Why a command failed. ioredis's errors hold the command's arguments, so none is kept as a cause. */
export function reasonOf(error: unknown, { options: { password } }: Address): string {
  const { code, command, message } = Object(error);
  // A server that does not know a command quotes the start of its arguments.
  if (["auth", "hello"].includes(command?.name)) return "it refused the user's name or password";
  const text = String(code ?? message ?? error);
  return printable(password ? text.replaceAll(password, "***") : text).replace(/\.$/, "");
}
