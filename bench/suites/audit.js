import { audit, readWithPeer } from '../support/audit.js'
import { atLeast, atMost, show } from '../support/measure.js'

export default function () {
  const theirs = readWithPeer('plain', 1e6)
  show("sitemap's parser, 1M plain", theirs)
  const plain = audit('plain', 1e6)
  show(
    'mapwright audit, 1M plain',
    plain,
    atLeast(theirs.cpu / plain.cpu, 4, 'x less CPU'),
    atMost(plain.mib, 200, ' MiB'),
  )

  const rich = audit('rich', 200_001)
  show('mapwright audit, 200k rich', rich, atMost(rich.mib, 250, ' MiB'))
}
