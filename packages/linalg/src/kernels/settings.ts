/** How the host stores each type that a field of a kernel's settings may have. */
const WRITERS = {
  bool: "setUint8",
  i32: "setInt32",
  u32: "setUint32",
  usize: "setUint32",
  f32: "setFloat32",
  f64: "setFloat64",
} as const;

/** Each field's name, type and address, as the build reads them from the kernel's `Settings` class. */
export type SettingsLayout = readonly (readonly [
  name: string,
  type: keyof typeof WRITERS,
  address: number,
])[];

export type FieldValues = Readonly<Record<string, number | boolean>>;

export function writeSettings(
  memory: DataView,
  layout: SettingsLayout,
  settings: FieldValues,
): void {
  for (const [name, type, address] of layout)
    memory[WRITERS[type]](address, Number(settings[name]), true);
}
