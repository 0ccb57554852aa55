import { createRequire } from "node:module";

/** The part of onnx.proto that we use. */
const SCHEMA = `syntax = "proto2";
message Model { optional int64 ir_version = 1; optional Graph graph = 7; repeated Opset opset_import = 8; }
message Opset { optional string domain = 1; optional int64 version = 2; }
message Graph {
  repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
  repeated Value input = 11; repeated Value output = 12;
}
message Node {
  repeated string input = 1; repeated string output = 2; optional string op_type = 4;
  repeated Attribute attribute = 5; optional string domain = 7;
}
message Attribute {
  optional string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8; optional int32 type = 20;
}
message Tensor {
  repeated int64 dims = 1; optional int32 data_type = 2; repeated float float_data = 4; repeated int64 int64_data = 7;
  optional string name = 8; optional bytes raw_data = 9; repeated Entry external_data = 13; optional int32 data_location = 14;
}
message Entry { optional string key = 1; optional string value = 2; }
message Value { optional string name = 1; optional Type type = 2; }
message Type { optional TensorType tensor_type = 1; }
message TensorType { optional int32 elem_type = 1; }`;

/** Loaded late, since most commands touch no graph. */
function modelType(): import("protobufjs").Type {
  const protobuf: typeof import("protobufjs") = createRequire(import.meta.url)("protobufjs");
  return protobuf.parse(SCHEMA).root.lookupType("Model");
}

/** The bytes of a tensor that an ONNX file holds. */
export function weightsIn(file: Uint8Array, name: string): Uint8Array | undefined {
  const model: { graph?: { initializer: { name: string; rawData: Uint8Array }[] } } = modelType().decode(
    file,
  ) as object;
  return model.graph?.initializer.find((tensor) => tensor.name === name)?.rawData;
}

/** ONNX's numbers for element types, under the names that safetensors uses. */
export const ELEMENT_TYPES = { F32: 1, U8: 2, I32: 6, I64: 7, F16: 10, BF16: 16 } as const;
type ElementType = keyof typeof ELEMENT_TYPES;

export function isElementType(name: string): name is ElementType {
  return Object.hasOwn(ELEMENT_TYPES, name);
}

/** A tensor in the weights file. */
export interface Weight {
  type: ElementType;
  dims: number[];
  offset: number;
  length: number;
}

type Attributes = Record<string, number | number[] | { float: number }>;

function encodeAttribute([name, value]: [string, Attributes[string]]): object {
  if (Array.isArray(value)) return { name, ints: value, type: 7 };
  return typeof value === "number" ? { name, i: value, type: 2 } : { name, f: value.float, type: 1 };
}

/** Builds an ONNX graph. Its methods return the name of the value that they add. */
export class OnnxGraph {
  readonly #graph: Record<"node" | "initializer" | "input" | "output", object[]> = {
    node: [],
    initializer: [],
    input: [],
    output: [],
  };
  #names = 0;

  input(name: string, type: ElementType): string {
    this.#graph.input.push({ name, type: { tensorType: { elemType: ELEMENT_TYPES[type] } } });
    return name;
  }

  output(name: string, value: string): void {
    this.#graph.node.push({ opType: "Identity", input: [value], output: [name] });
    this.#graph.output.push({ name, type: { tensorType: { elemType: ELEMENT_TYPES.F32 } } });
  }

  /** `op` is a standard operator, or one of ONNX Runtime's own as `com.microsoft:Name`. */
  op(op: string, input: string[], attributes: Attributes = {}): string {
    const [opType, domain] = op.split(":").reverse();
    const name = `v${this.#names++}`;
    const attribute = Object.entries(attributes).map(encodeAttribute);
    this.#graph.node.push({ opType, domain, input, output: [name], attribute });
    return name;
  }

  integers(...values: number[]): string {
    return this.#constant({ dataType: ELEMENT_TYPES.I64, dims: [values.length], int64Data: values });
  }

  floats(values: number[]): string {
    return this.#constant({ dataType: ELEMENT_TYPES.F32, dims: [values.length], floatData: values });
  }

  external(location: string, { type, dims, offset, length }: Weight): string {
    const externalData = Object.entries({ location, offset, length }).map(([key, value]) => ({
      key,
      value: `${value}`,
    }));
    return this.#constant({ dataType: ELEMENT_TYPES[type], dims, externalData, dataLocation: 1 });
  }

  encode(): Uint8Array {
    const opsetImport = [
      { domain: "", version: 23 },
      { domain: "com.microsoft", version: 1 },
    ];
    return modelType()
      .encode({ irVersion: 11, graph: { name: "graph", ...this.#graph }, opsetImport })
      .finish();
  }

  #constant(tensor: object): string {
    const name = `v${this.#names++}`;
    this.#graph.initializer.push({ name, ...tensor });
    return name;
  }
}
