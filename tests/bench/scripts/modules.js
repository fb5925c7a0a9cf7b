import { deny, git } from "./gitio.js";
import { rules as r0 } from "./rules0.js";
import { rules as r1 } from "./rules1.js";
import { rules as r2 } from "./rules2.js";
import { rules as r3 } from "./rules3.js";
import { rules as r4 } from "./rules4.js";
import { rules as r5 } from "./rules5.js";
import { rules as r6 } from "./rules6.js";
import { rules as r7 } from "./rules7.js";
import { rules as r8 } from "./rules8.js";
import { rules as r9 } from "./rules9.js";

const rules = [r0, r1, r2, r3, r4, r5, r6, r7, r8, r9].flat();
const branch = git("branch", "--show-current").trim();
const paths = git("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=AMT").split("\0").slice(0, -1);
const problems = paths.flatMap((path) => rules.map((rule) => rule(path, branch)).filter(Boolean));
if (problems.length) deny(...problems);
