/**
 * A stand-in for an object of the user's, which can be spread or taken apart. A class instance would lose its
 * methods that way, and any object its `this`.
 */
export function asPlain<T extends object>(object: T): T {
  const plain = { ...object };
  for (let holder = object; holder && holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
    for (const key of Object.getOwnPropertyNames(holder)) {
      if (key === "constructor") continue;
      const method: unknown = Object.getOwnPropertyDescriptor(holder, key)?.value;
      // The object's own choice of method, since a subclass may have overridden this one.
      const chosen: unknown = typeof method === "function" ? Reflect.get(object, key) : undefined;
      const member =
        typeof chosen === "function" ? { value: chosen.bind(object) } : { get: () => Reflect.get(object, key) };
      Object.defineProperty(plain, key, { ...member, enumerable: true, configurable: true });
    }
  }
  return plain;
}
