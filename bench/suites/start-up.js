import { atMost, MAPWRIGHT, measure } from '../support/measure.js'

export default function () {
  const bare = measure(['-e', '0'], { runs: 31 })
  const help = measure([MAPWRIGHT, '--help'], { runs: 31 })
  const milliseconds = ({ wall }) => `${(wall * 1000).toFixed(0)} ms`
  console.log(`node -e 0: ${milliseconds(bare)}`)
  console.log(`mapwright --help: ${milliseconds(help)}  ${atMost(help.wall / bare.wall, 2.5, 'x')}`)
}
