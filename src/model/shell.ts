const PLAIN_WORD = /^[\p{L}\p{N}_./:%+=-]+$/u

/** A value in a command that the user may paste. A shell would expand a pattern, and run what a site has put into its URLs. */
export function shellWord(text: string, platform = process.platform): string {
  if (PLAIN_WORD.test(text)) return text
  // PowerShell doubles a quote, and takes the curly ones for quotes too.
  return `'${platform === 'win32' ? text.replace(/['\u2018-\u201b]/g, '$&$&') : text.replaceAll("'", "'\\''")}'`
}
