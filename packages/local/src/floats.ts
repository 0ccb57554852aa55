/** The numbers of a model's output. */
export function floatsOf(tensor: { data: unknown } | undefined): Float32Array {
  if (tensor?.data instanceof Float32Array) return tensor.data;
  throw new Error("its output is not made of 32-bit floats");
}
