import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { createProgram } from '../src/cli/program.ts'
import { tempFolder } from './support/files.ts'

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const read = (page) => readFileSync(page, 'utf8')
const blocksOf = (page, languages) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`(?:${languages})\\n(.*?)^\`\`\``, 'gms'))].map((match) => match[1])

function commandsOf(parent, prefix = '') {
  return parent.commands.flatMap((command) =>
    command.commands.length > 0
      ? commandsOf(command, `${command.name()} `)
      : [[prefix + command.name(), command.options.map(({ long }) => long)]],
  )
}
const commands = new Map(commandsOf(createProgram()))
const flagsIn = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][a-z-]*/g))]

test.each([...commands])('docs/commands.md has the options of %s, and no others', (name, flags) => {
  const section = read('docs/commands.md')
    .split(/^## /m)
    .find((text) => text.startsWith(`${name}\n`))
  expect(flagsIn(section).sort()).toEqual(flags.toSorted())
})

test('every command line in the docs uses real options', () => {
  const lines = pages
    .flatMap((page) => blocksOf(page, 'sh|yaml|json'))
    .flatMap((block) => block.replaceAll('\\\n', '').split(/\n|&&|\|/))
  const calls = lines.flatMap((line) => [...line.matchAll(/(?<!install .*)\bmapwright ((?:submit )?[a-z]+)([^#]*)/g)])
  expect(calls.length).toBeGreaterThan(30)
  expect(
    calls
      .filter(([, name, rest]) => !flagsIn(rest).every((flag) => commands.get(name)?.includes(flag)))
      .map(([line]) => line),
  ).toEqual([])
})

test('every link between pages leads somewhere, and the README names every page', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
})

test('every TypeScript example type-checks against the built package', () => {
  const examples = pages.flatMap((page) =>
    blocksOf(page, 'ts').map((code, number) => [`${page}-${number}.mts`, `${code}\nexport {}`]),
  )
  expect(examples.length).toBeGreaterThan(10)
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', types: ['node'], skipLibCheck: true }
  const cwd = tempFolder({ ...Object.fromEntries(examples), 'tsconfig.json': JSON.stringify({ compilerOptions }) })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(resolve('.'), join(cwd, 'node_modules', 'mapwright'), 'junction')
  symlinkSync(resolve('node_modules/@types'), join(cwd, 'node_modules', '@types'), 'junction')
  const { status, stdout } = spawnSync(resolve('node_modules/.bin/tsc'), { cwd, encoding: 'utf8' })
  expect([stdout, status]).toEqual(['', 0])
})
