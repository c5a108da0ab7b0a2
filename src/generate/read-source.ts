import { Readable } from 'node:stream'
import type { Group } from '../config/settings.ts'
import type { Batch, SourceContext, SourceInput } from '../model/source.ts'
import { patternExclusion } from '../pipeline/exclusions.ts'
import { mayWrite } from '../pipeline/layout.ts'
import { toSource } from '../pipeline/to-source.ts'
import { at } from '../rules/rule.ts'
import { fromStream } from '../sources/file.ts'
import { ROBOTS_NAME } from './robots-file.ts'
import type { Run } from './run.ts'

export function readSource(run: Run, group: Group): AsyncIterable<Batch> {
  const { settings } = run
  const context: SourceContext = {
    site: settings.site,
    group: group.name,
    signal: run.signal,
    encoding: settings.encoding,
    wantsContentHash: settings.lastmod === 'content',
    mayWrite: (name) => mayWrite(settings, name) || (name === ROBOTS_NAME && settings.robots === true),
    exclusion: patternExclusion(settings),
    note: run.note,
    counted(claimed, actual) {
      run.intake.engine.emit('counted', {
        ...at({ file: group.label }),
        claimed,
        actual,
        tolerance: group.countTolerance,
      })
    },
  }
  return toSource(group.source, (stream) => fromStream(stream, group.label)).read(context)
}

/** A stream that fails while it waits for its turn would end the process. Reading it later throws that error. */
export function holdStreamErrors(source: SourceInput): void {
  if (source instanceof Readable) source.on('error', () => {})
}
