import gc
import json
import sys

gc.disable()
value = json.loads(sys.stdin.buffer.read())
sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False, check_circular=False, separators=(",", ":")).encode() + b"\n")
