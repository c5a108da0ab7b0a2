import { READ_LIMITS } from './limits.ts'
import type { Reading } from './reading.ts'
import { type TextWindow, withoutBlanks } from './text-window.ts'

/** A text sitemap: each line that is not blank is an entry, whatever it holds. */
export class UrlListScanner {
  private readonly window: TextWindow
  private readonly reading: Reading

  constructor(window: TextWindow, reading: Reading) {
    this.window = window
    this.reading = reading
    reading.begin('text')
  }

  scan(isLast: boolean): void {
    const { window, reading } = this
    for (window.skipBlanks(); window.unread > 0; window.skipBlanks()) {
      const lineBreak = window.text.indexOf('\n', window.at)
      if (lineBreak < 0 && !isLast) return
      const end = lineBreak < 0 ? window.text.length : lineBreak
      if (end - window.at > READ_LIMITS.valueLength) reading.stopAtLimit('valueLength', window)
      reading.entry({ loc: withoutBlanks(window.text.slice(window.at, end)) }, window.line, window.column)
      window.advance(end)
    }
  }
}
