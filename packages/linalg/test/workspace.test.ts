import { Kernel } from "@sepal/linalg/kernel";
import { expect, test } from "vitest";
import { bytesOf, textOfBytes } from "../dist/kernels/binary-text.js";

/** A module that exports a memory of one page, and nothing else. */
const EMPTY_MODULE = textOfBytes(
  Buffer.from("\0asm\x01\0\0\0\x05\x03\x01\0\x01\x07\x0a\x01\x06memory\x02\0"),
);

test("every byte comes back from its text", () => {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  expect(bytesOf(textOfBytes(bytes))).toEqual(bytes);
});

test("values survive the growth of memory, and come out as copies", () => {
  new Kernel(EMPTY_MODULE).run((workspace) => {
    const floats = workspace.put(Float64Array.of(1.5, 2.5));
    const integers = workspace.put(Int32Array.of(7));
    const copy = workspace.takeFloats(floats, 2);
    expect(workspace.allocate(1e6) % 64).toBe(0);
    expect([...copy, ...workspace.takeIntegers(integers, 1)]).toEqual([1.5, 2.5, 7]);
    expect(workspace.takeFloats(floats, 2)).toEqual(copy);
  });
});

test("jobs that overlap get workspaces of their own, and later ones reuse them", () => {
  const kernel = new Kernel(EMPTY_MODULE);
  const first = kernel.acquire();
  const address = first.put(Float64Array.of(9));
  expect(kernel.acquire()).not.toBe(first);
  first.release();
  expect(kernel.acquire()).toBe(first);
  expect(first.allocateZeros(8)).toBe(address);
  expect([...first.takeFloats(address, 1)]).toEqual([0]);
});

test("more memory than WebAssembly has is refused clearly", () => {
  expect(() => new Kernel(EMPTY_MODULE).run((workspace) => workspace.allocate(5e9))).toThrow(
    /needs 5001 MB of WebAssembly memory/,
  );
});
