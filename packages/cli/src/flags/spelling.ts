// The libraries' messages name options. Here they name the flags to type.
import { formatMessage, type Message, type OptionMention, show } from "@sepal/linalg";
import type { Command } from "commander";

let running: Command | undefined;

/** Says whose flags messages are to name. */
export function nameFlagsOf(command: Command): void {
  running = command;
}

function hasFlag(name: string): boolean {
  return running?.options.some((option) => option.name() === name) ?? true;
}

function word(value: unknown): string {
  return /^[\w.=+-]+$/.test(String(value)) ? String(value) : show(value);
}

/** `dropRow` is the flag `drop-row`. */
export function flagName(option: string): string {
  return option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

function asFlag(mention: OptionMention): string {
  const { option, value, column } = mention;
  const name = option === "path" ? "data" : flagName(option);
  if (!hasFlag(name)) {
    if (!hasFlag("set")) return formatMessage([mention]);
    return value === undefined ? `--set ${option}` : `Use --set ${word(`${option}=${value}`)}`;
  }
  if (value === undefined) return `--${name}`;
  if (typeof value === "boolean") return `Use --${value ? "" : "no-"}${name}`;
  return `Use --${name} ${show(column === undefined ? value : `${column}=${value}`)}`;
}

export function withFlags(text: Message | string): string {
  return formatMessage(text, asFlag);
}
