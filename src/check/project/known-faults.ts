import { KeyMaker, Keys } from '../audit/baseline/keys.ts'
import type { Database } from '../database/sqlite.ts'

/** The pages that had a fault when the last audit finished, and those that must be read with them to see it again. */
export class KnownFaults {
  private readonly keys = new Keys()
  private readonly maker: KeyMaker

  constructor(project: Database, origin: string) {
    this.maker = new KeyMaker(origin)
    const sql = `
      SELECT key, other_key AS other FROM faults JOIN findings ON findings.id = finding_id
      WHERE is_in_page AND (severity != 'info' OR effect != 'none')`
    for (const { key, other } of project.rows<{ key: number; other: number | null }>(sql)) {
      this.keys.push(key)
      if (other !== null) this.keys.push(other)
    }
  }

  has(url: string): boolean {
    return this.keys.size > 0 && this.keys.has(this.maker.ofUrl(url))
  }
}
