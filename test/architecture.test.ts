import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { parse } from '@babel/parser'
import { expect, test } from 'vitest'
import { createProgram } from '../src/cli/program.ts'

// A folder may import only from those after it.
const LAYERS = [
  'index.ts',
  'cli',
  'frameworks',
  'report',
  'check',
  'write',
  'config',
  'rules',
  'site',
  'sitemap',
  'model',
]

const files = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'))

function importsOf(file) {
  const statements = readFileSync(`src/${file}`, 'utf8').matchAll(
    /^(?:import|export) [^;'=]*?from '(\.[^']+)'|import\('(\.[^']+)'\)/gm,
  )
  return [...statements]
    .filter(([statement]) => !statement.includes('.json'))
    .map(([, fixed, lazy]) => posix.join(posix.dirname(file), fixed ?? lazy))
}

const layerOf = (file) => LAYERS.indexOf(file.split('/')[0])

test('every source file is in a known layer', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([])
})

test('imports point down the layers', () => {
  const upward = files.flatMap((file) =>
    importsOf(file)
      .filter((target) => layerOf(target) < layerOf(file))
      .map((target) => `${file} -> ${target}`),
  )
  expect(upward).toEqual([])
})

test('the HTML parser, which is slow to load, is no part of the start of an audit', () => {
  const loaded = new Set(['cli/main.ts', 'check/audit/audit.ts'])
  for (const file of loaded) {
    const statements = readFileSync(`src/${file}`, 'utf8').matchAll(/^import (?!type )[^']*'(\.[^']+\.ts)'/gm)
    for (const [, target] of statements) loaded.add(posix.join(posix.dirname(file), target))
  }
  expect(loaded).toContain('rules/engine.ts')
  expect(loaded).not.toContain('site/pages/read-page.ts')
})

test('no module imports itself through others, not even for a type', () => {
  const cleared = new Set()
  const cycles = []
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail, file].join(' -> '))
    if (trail.includes(file) || cleared.has(file)) return
    for (const target of importsOf(file)) visit(target, [...trail, file])
    cleared.add(file)
  }
  for (const file of files) visit(file, [])
  expect(cycles).toEqual([])
})

test('no text below the front ends names a flag of the command line', () => {
  const flagsOf = (command) => [...command.options.map(({ long }) => long), ...command.commands.flatMap(flagsOf)]
  const flags = new Set(flagsOf(createProgram()))
  const named = files
    .filter((file) => !/^(?:cli|report)\//.test(file) && /--[a-z]/.test(readFileSync(`src/${file}`, 'utf8')))
    .flatMap((file) =>
      parse(readFileSync(`src/${file}`, 'utf8'), { sourceType: 'module', plugins: ['typescript'], tokens: true })
        .tokens.filter(({ type }) => type.label === 'string' || type.label === 'template')
        .flatMap(({ value }) => value?.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [])
        // The options that git is run with are not ours.
        .filter((flag) => flags.has(flag) && file !== 'write/sources/git/history.ts')
        .map((flag) => `${file}: ${flag}`),
    )
  expect(flags).toContain('--skip-invalid')
  expect(named).toEqual([])
})
