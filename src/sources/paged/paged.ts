import { defineSource, type Source } from '../../model/source.ts'
import { readByCursor } from './by-cursor.ts'
import { OffsetPaging } from './by-offset.ts'
import { type CursorOptions, checkOptions, cursorSchema, type OffsetOptions, offsetSchema } from './options.ts'

/** An API that is paged by offset. Each child is a fixed range of its items, so it can be served by itself. */
export function paged<Item>(options: OffsetOptions<Item>): Source
/** An API that is paged by cursor. It is always read from the start, like any other list. */
export function paged<Item, Cursor = string>(options: CursorOptions<Item, Cursor>): Source
export function paged(options: OffsetOptions<unknown> | CursorOptions<unknown, unknown>): Source {
  if ('fetchAfter' in Object(options)) {
    const settings = checkOptions(cursorSchema, options)
    return defineSource((context) => readByCursor(settings, context))
  }
  const paging = new OffsetPaging(checkOptions(offsetSchema, options))
  return { ...defineSource((context) => paging.read(context)), paging }
}
