export * from './count-drop.ts'
export * from './count-jump.ts'
export * from './count-mismatch.ts'
export * from './count-over-cap.ts'
