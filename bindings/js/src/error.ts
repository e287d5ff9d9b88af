/** A text in quotes, which is the user's own, or else a name with underscores. */
const QUOTED_OR_NAME = /"(?:[^"\\]|\\.)*"|\b[a-z]+(?:_[a-z]+)+\b/g;

/** @internal */
export function camelCase(name: string): string {
  return name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
}

/** What every call throws for bad input. Nothing has then changed. */
export class WaymeshError extends Error {
  override name = "WaymeshError";

  /** Names in the message are spelt as JavaScript has them. */
  constructor(message: string) {
    super(message.replace(QUOTED_OR_NAME, (found) => (found.startsWith('"') ? found : camelCase(found))));
  }
}
