// The part of saxen that is used here. It has no types of its own.
declare module "saxen" {
  export class Parser {
    on(
      event: "openTag",
      handle: (name: string, attributes: () => Record<string, string>) => void,
    ): this;
    on(event: "closeTag" | "text" | "cdata" | "warn", handle: (text: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
