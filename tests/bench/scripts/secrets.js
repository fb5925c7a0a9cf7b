import { deny, staged } from "./gitio.js";

const RULES = [
  ["an AWS access key", /(?:AKIA|ASIA)[0-9A-Z]{16}/],
  ["a GitHub token", /gh[pousr]_[0-9A-Za-z]{36}|github_pat_\w{22}/],
  ["a GitLab token", /glpat-[\w-]{20}/],
  ["a Slack token", /xox[abprs]-[0-9A-Za-z-]{10}/],
  ["a Stripe key", /[rs]k_live_[0-9A-Za-z]{16}/],
  ["a Google API key", /AIza[\w-]{35}/],
  ["an Anthropic or OpenAI key", /sk-(?:ant|proj)-[\w-]{32}/],
  ["a private key", /-----BEGIN [A-Z ]*PRIVATE KEY/],
];
const anySecret = new RegExp(RULES.map(([, rule]) => rule.source).join("|"));

const findings = [];
for await (const [path, content] of staged()) {
  if (!anySecret.test(content)) continue;
  content.split("\n").forEach((line, i) => {
    if (line.includes("secrets:allow")) return;
    for (const [name, rule] of RULES) if (rule.test(line)) findings.push(`${path}:${i + 1}: ${name}`);
  });
}
if (findings.length) deny("the commit would publish secrets; remove them and stage the files again", ...findings);
