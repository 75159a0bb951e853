import { readFileSync } from "node:fs";

export const pathOf = (name: string): URL => new URL(`fixtures/files/${name}`, import.meta.url);
export const bytesOf = (name: string): Buffer<ArrayBuffer> => readFileSync(pathOf(name));
export const at = (text: string): Date => new Date(`${text}Z`);
