/** Messages name flags, which an Astro build does not have. */
const SETTING_OF_FLAG = new Map([
  ['--robots', '`robots: true`'],
  ['--previous', '`previous`'],
  ['--skip-invalid', '`skipInvalid: true`'],
  ['--date-format', '`dateFormat`'],
  ['--accept-changes', 'MAPWRIGHT_ACCEPT_CHANGES=1'],
])

export function withoutFlags(message: string): string {
  return message.replace(/(?<=^|[\s(])(?:(p)ass )?(--[a-z-]+)/gi, (text, initial, flag) => {
    const setting = SETTING_OF_FLAG.get(flag)
    if (setting === undefined) return text
    return initial ? `${initial === 'P' ? 'Set' : 'set'} ${setting}` : setting
  })
}
