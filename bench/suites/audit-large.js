import { audit } from '../support/audit.js'
import { atMost, show } from '../support/measure.js'

export default function () {
  const million = audit('plain', 1e6)
  show('mapwright audit, 1M plain', million)
  const large = audit('plain', 1e7, { runs: 1 })
  show('mapwright audit, 10M plain', large, atMost(large.cpu / million.cpu, 11, 'x 1M'), atMost(large.mib, 500, ' MiB'))
}
