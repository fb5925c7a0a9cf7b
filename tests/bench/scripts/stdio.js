// Reads all of stdin without loading the stream classes.
export function readStdin() {
  let bytes = new Uint8Array(1 << 16), size = 0;
  for (let n; (n = Deno.stdin.readSync(bytes.subarray(size)));) {
    if ((size += n) === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(size * 4));
  }
  return new TextDecoder().decode(bytes.subarray(0, size));
}

// Prints a line without console.log, which is slow on large strings.
export function print(text) {
  let bytes = new TextEncoder().encode(text + "\n");
  while (bytes.length) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
}
