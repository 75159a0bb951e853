/** Each field's name, type and address, as the build reads them from the kernel's `Settings` class. */
export type SettingsLayout = readonly (readonly [
  name: string,
  type: "bool" | "i32" | "u32" | "usize" | "f32" | "f64",
  address: number,
])[];

export type FieldValues = Readonly<Record<string, number | boolean>>;

export function writeSettings(
  memory: DataView,
  layout: SettingsLayout,
  settings: FieldValues,
): void {
  for (const [name, type, address] of layout) {
    const value = Number(settings[name]);
    if (type === "f64") memory.setFloat64(address, value, true);
    else if (type === "f32") memory.setFloat32(address, value, true);
    else if (type === "bool") memory.setUint8(address, value);
    else memory.setUint32(address, value, true);
  }
}
