import { damaged } from "../source-model.js";

/** A place in a parsed document. Reading it as what it is not says where the file is damaged. */
export class Field {
  readonly #value: unknown;
  readonly #path: string;

  constructor(value: unknown, path = "") {
    this.#value = value;
    this.#path = path;
  }

  get exists(): boolean {
    return this.#value !== undefined;
  }

  at(key: string): Field {
    const holder = Object(this.#value);
    const value = Object.hasOwn(holder, key) ? holder[key] : undefined;
    return new Field(value, this.#path ? `${this.#path}.${key}` : key);
  }

  /** This field, unless it is absent. */
  optional(): Field | undefined {
    return this.exists ? this : undefined;
  }

  text(): string {
    return typeof this.#value === "string" ? this.#value : this.refuse("text");
  }

  /** A whole number of at least `least`. XGBoost writes its parameters as text. */
  count(least = 0): number {
    const count = /^\d{1,15}$/.test(this.text()) ? Number(this.#value) : -1;
    return count >= least ? count : this.refuse(`a whole number of at least ${least}`);
  }

  items(): Field[] {
    return this.#array().map((item, index) => new Field(item, `${this.#path}[${index}]`));
  }

  /** Numbers, which must be `count` if that is given. Null is NaN, and older files have booleans. */
  numbers(count?: number): number[] {
    return Array.from(this.numberList(count));
  }

  /** `numbers` without a copy, for a long list that is only indexed. */
  numberList(count?: number): ArrayLike<number> {
    const value = this.#value;
    const items = ArrayBuffer.isView(value) ? (value as Float32Array) : this.#array();
    if (items.length !== (count ?? items.length)) this.refuse(`${count} numbers`);
    if (!Array.isArray(items) || items.every(Number.isFinite)) return items as ArrayLike<number>;
    return items.map((item) => {
      if (typeof item === "number" || typeof item === "boolean") return Number(item);
      return item === null ? Number.NaN : this.refuse("numbers");
    });
  }

  refuse(expected: string): never {
    throw damaged(this.exists ? `${this.#path} is not ${expected}` : `it lacks ${this.#path}`);
  }

  #array(): unknown[] {
    return Array.isArray(this.#value) ? this.#value : this.refuse("an array");
  }
}
