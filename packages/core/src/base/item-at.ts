/** The item at a place that the list must have. A negative place counts from the end. */
export function itemAt<T>(list: readonly T[], place: number): T {
  const item = list.at(place);
  if (item === undefined) throw new RangeError(`A list of ${list.length} has no item at ${place}.`);
  return item;
}
