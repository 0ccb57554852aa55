export type Child = Node | string | false | undefined;
type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML">>;

/** Makes an element. A string in place of properties is its class; strings among its children are always text. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return el("button", { className, onclick }, ...children);
}

export function count(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: 6 });
}

/** The JSON that the builder stored under this id, if it did. */
export async function readPart<T>(id: string): Promise<T> {
  const text = document.getElementById(id)?.textContent;
  if (!text) throw new Error(`This report has lost its part "${id}".`);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function folded(summary: string, ...content: Node[]): HTMLElement {
  return el("details", {}, el("summary", {}, summary), ...content);
}

export function copyButton(label: string, text: () => string): HTMLButtonElement {
  const copy = button(
    "",
    async () => {
      copy.textContent = await navigator.clipboard.writeText(text()).then(
        () => "Copied",
        () => "Could not copy",
      );
    },
    label,
  );
  return copy;
}

/** Hands the rows to the user as a JSONL file. */
export function saveButton(file: string, rows: () => object[]): HTMLButtonElement {
  const save = (): void => {
    const lines = rows().map((row) => `${JSON.stringify(row)}\n`);
    el("a", { download: file, href: URL.createObjectURL(new Blob(lines, { type: "application/jsonl" })) }).click();
  };
  return button("primary", save, `Save ${file}`);
}
