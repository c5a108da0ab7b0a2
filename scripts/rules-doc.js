// Writes docs/rules.md and the lists of rules in src/rules from the rule files: npm run docs
import { readdirSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { createJiti } from 'jiti'

const jiti = createJiti(import.meta.url)

// Writing and `mapwright/serve` load only the folders that are marked.
const SUBJECTS = [
  { heading: 'Delivery', folder: 'delivery' },
  { heading: 'Files', folder: 'file' },
  { heading: 'Indexes', folder: 'indexes' },
  { heading: 'URLs', folder: 'url', isWriting: true },
  { heading: 'Dates and hints', folder: 'dates', isWriting: true },
  { heading: 'Extensions', folder: 'extensions', isWriting: true },
  { heading: 'Pages', folder: 'pages' },
  { heading: 'Evidence', folder: 'evidence' },
  { heading: 'Change', folder: 'change', isWriting: true },
  { heading: 'Moves', folder: 'moves' },
]

const MADE_BY = '// Made by npm run docs'

const EFFECTS = { none: '', 'at-risk': ', at risk', dropped: ', dropped' }

const INTRODUCTION = `# Rules

<!-- Made from src/rules/ by npm run docs. -->

**\`mapwright explain <rule>\` gives a rule's reason, its fix and how sure it is.** This page says when each fires.

\`audit\` runs every rule outside [Change](#change) and [Moves](#moves). \`generate\` runs the rules about entries,
including those that compare entries, such as \`hreflang-no-return\`.
Change is for the guard and \`diff\`, and Moves for \`diff --redirects\`.

After each id stands its severity, which decides the exit code. Then comes the [verdict](audit.md#verdicts) that it gives
its URLs, if any. To change a severity, set \`rules: { 'lastmod-uniform': 'off' }\` in the config. A rule that is off
changes no verdict.`

/** Outside code spans, the characters that Markdown would read as markup stay text. */
export const escaped = (text) =>
  text.replace(/`[^`]*`|[*_<>[\]&\\]/g, (match) => (match.length > 1 ? match : `\\${match}`))

function line({ id, severity, effect = 'none', when }) {
  return `- <a id="${id}"></a>**${id}** (${severity}${EFFECTS[effect]}): ${escaped(when)}`
}

function rulesDoc(subjects) {
  const sections = subjects.map(
    ({ heading, files }) => `## ${heading}\n\n${files.map(({ rule }) => line(rule)).join('\n')}`,
  )
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`
}

function idList(subjects) {
  const lists = subjects.map(({ heading, files }) => {
    const key = heading.includes(' ') ? `'${heading}'` : heading
    return `  ${key}: [\n${files.map(({ rule }) => `    '${rule.id}',\n`).join('')}  ],\n`
  })
  return `${MADE_BY}, so that a config is checked without loading the rules.
// biome-ignore format: one id a line
export const RULE_IDS_BY_SUBJECT = {\n${lists.join('')}}

/** In the order in which the rules run. */
export const RULE_IDS: readonly string[] = Object.values(RULE_IDS_BY_SUBJECT).flat()
`
}

function exportList(files) {
  const lines = files
    .toSorted((first, second) => first.path.localeCompare(second.path, 'en', { numeric: true }))
    .map(({ name, path }) => `export { ${name} } from '../${path}'\n`)
  return `${MADE_BY}.\n${lines.join('')}`
}

/** The rules of a folder, in the order in which they run. */
async function ruleFilesIn({ folder, isWriting }) {
  const files = []
  for (const file of readdirSync(new URL(`../src/rules/${folder}`, import.meta.url)).sort()) {
    const path = `${folder}/${file}`
    for (const [name, rule] of Object.entries(await jiti.import(`../src/rules/${path}`))) {
      if (rule?.id && rule.create) files.push({ name, path, rule, isWriting: isWriting && !rule.auditOnly })
    }
  }
  const turnOf = ({ rule }) => (rule.runsLast ? 2 : rule.auditOnly ? 1 : 0)
  return files.sort((first, second) => turnOf(first) - turnOf(second))
}

/** The text of each file, by its path from the project's root. */
export async function generatedFiles() {
  const subjects = []
  for (const subject of SUBJECTS) subjects.push({ ...subject, files: await ruleFilesIn(subject) })
  const files = subjects.flatMap((subject) => subject.files)
  return {
    'docs/rules.md': rulesDoc(subjects),
    'src/rules/ids.ts': idList(subjects),
    'src/rules/generated/writing-rules.ts': exportList(files.filter(({ isWriting }) => isWriting)),
    'src/rules/generated/other-rules.ts': exportList(files.filter(({ isWriting }) => !isWriting)),
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    writeFileSync(new URL(`../${path}`, import.meta.url), text)
  }
}
