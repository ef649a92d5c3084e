import type { LinedItem } from '../../engine/results/line-up.ts'
import { itemName } from '../../figures/format.ts'

export const letterOf = (index: number): string => String.fromCodePoint(65 + index)

export const wordItem = ({ label, repeat }: LinedItem, hasRepeats: boolean): string =>
  hasRepeats ? `${itemName(label)} · repeat ${repeat}` : itemName(label)
