const decoder = new TextDecoder();

export function git(...args) {
  const { success, stdout } = new Deno.Command("git", { args }).outputSync();
  if (!success) throw new Error("git failed");
  return decoder.decode(stdout);
}

// Yields the path, text and size of each staged file, while git unpacks the next.
export async function* staged() {
  const fields = git("diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AMT").split("\0");
  const objects = fields.filter((field, i) => field && i % 2 === 0).map((header) => header.split(" ")[3] + "\n");
  const child = new Deno.Command("git", { args: ["cat-file", "--batch", "--buffer"], stdin: "piped", stdout: "piped" }).spawn();
  const writer = child.stdin.getWriter();
  writer.write(new TextEncoder().encode(objects.join(""))).then(() => writer.close());

  let rest = new Uint8Array(), path = 1;
  for await (const chunk of child.stdout) {
    const joined = new Uint8Array(rest.length + chunk.length);
    joined.set(rest);
    joined.set(chunk, rest.length);
    rest = joined;
    for (let start; (start = rest.indexOf(10) + 1); path += 2) {
      const size = Number(decoder.decode(rest.subarray(0, start)).split(" ")[2]);
      if (rest.length <= start + size) break;
      yield [fields[path], decoder.decode(rest.subarray(start, start + size)), size];
      rest = rest.subarray(start + size + 1);
    }
  }
}

export function deny(...lines) {
  console.error(lines.join("\n"));
  Deno.exit(2);
}
